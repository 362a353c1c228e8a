// What callbacks may do to the crowd that called them.
#include <gmock/gmock.h>

#include <stdexcept>

#include "crowd/herd.hpp"

namespace strata::test {
namespace {

void note_step(Actor& actor, float /*dt*/) { actor.trace.add("step"); }

TEST(CrowdCallbacks, AMemberRemovesItselfInAStepHook) {
  Herd herd(two_states);
  herd.bind.on_step("A", [&](Actor& actor, float /*dt*/) {
    if (herd.index_of(actor) == 1) herd.crowd().remove(herd.actors, herd.members[1]);
  });
  herd.bind.on_step("A", note_step);
  herd.grow(3);
  EXPECT_EQ(herd.step(0.1), "step | -A | step");
  EXPECT_EQ(herd.step(0.1), "step |  | step");
}

TEST(CrowdCallbacks, ARemovedMemberGetsNoHookLaterInTheFrame) {
  Herd herd(two_states);
  herd.bind.on_step("A", [&](Actor& actor, float dt) {
    note_step(actor, dt);
    if (herd.index_of(actor) == 0) herd.crowd().remove(herd.actors, herd.members[1]);
  });
  herd.grow(3);
  EXPECT_EQ(herd.step(0.1), "step | -A | step");
}

TEST(CrowdCallbacks, AMemberIsReplacedInTheMiddleOfItsOwnTransition) {
  Herd herd(R"(<state id="A"><transition game:after="1s" target="B"/></state>
               <state id="B"><state id="Inner"/></state>)");
  herd.bind.on_step("A", note_step).on_enter("B", [&](Actor& actor) {
    const std::size_t index = herd.index_of(actor);
    herd.crowd().remove(herd.actors, herd.crowd().member_at(index));
    herd.crowd().add(herd.actors, index);
  });
  herd.grow(1);
  EXPECT_EQ(herd.step(1.0), "step -A +B -B +A");
  EXPECT_EQ(herd.step(0.5), "step");
  EXPECT_EQ(herd.step(0.5), "step -A +B -B +A");
}

TEST(CrowdCallbacks, AnExitHookRemovesTheMemberThatIsBeingRemoved) {
  Herd herd(R"(<state id="Outer"><state id="A"/></state>)");
  herd.bind.on_exit("A",
                    [&](Actor& /*actor*/) { herd.crowd().remove(herd.actors, herd.members[0]); });
  herd.grow(2);
  herd.crowd().remove(herd.actors, herd.members[0]);
  EXPECT_EQ(herd.traces(), "-A -Outer | ");
  EXPECT_EQ(herd.crowd().size(), 1);
}

TEST(CrowdCallbacks, SpawningMayMoveTheObjects) {
  Herd herd(two_states);
  herd.bind.on_step("A", [&](Actor& actor, float dt) {
    note_step(actor, dt);
    herd.actors.reserve(herd.actors.capacity() + 1);
    herd.actors.emplace_back();
    herd.crowd().add(herd.actors, herd.actors.size() - 1);
  });
  herd.grow(2);
  EXPECT_EQ(herd.step(0.1), "step | step | +A | +A");
}

TEST(CrowdCallbacks, SentEventsWaitForAllHooksAndKeepTheirOrder) {
  Herd herd(
      R"(<state id="A"><transition event="one" target="B"><send event="three"/></transition></state>
               <state id="B"><transition event="two" target="C"/></state>
               <state id="C"><transition event="three" target="D"/></state><state id="D"/>)");
  herd.bind.on_step("A", [&](Actor& actor, float dt) {
    note_step(actor, dt);
    if (herd.index_of(actor) != 0) return;
    herd.crowd().send(herd.actors, herd.members[1], "one");
    herd.crowd().send(herd.actors, herd.members[1], "two");
  });
  herd.grow(2);
  EXPECT_EQ(herd.step(0.1), "step | step -A +B -B +C -C +D");
}

TEST(CrowdCallbacks, AnEventForARemovedMemberDoesNotReachItsSuccessor) {
  Herd herd(two_states);
  herd.bind.on_enter("B", [&](Actor& /*actor*/) {
    herd.crowd().send(herd.actors, herd.members[1], "go");
    herd.crowd().remove(herd.actors, herd.members[1]);
    herd.crowd().add(herd.actors, 1);
  });
  herd.grow(2);
  herd.crowd().send(herd.actors, herd.members[0], "go");
  EXPECT_EQ(herd.traces(), "-A +B | -A +A");
}

TEST(CrowdCallbacks, MembersThatKeepSendingToEachOtherAreInterrupted) {
  Herd herd(R"x(<datamodel><game:function name="pass"/></datamodel>
    <state id="A"><transition event="ball"><script>pass()</script></transition></state>)x");
  herd.bind.function("pass", [&](Actor& actor) {
    herd.crowd().send(herd.actors, herd.members[1 - herd.index_of(actor)], "ball");
  });
  herd.grow(2);
  EXPECT_EQ(herd.crowd().send(herd.actors, herd.members[0], "ball"), Outcome::runaway);
  EXPECT_THAT(herd.log.text(), testing::HasSubstr("keep sending each other 'ball'"));
  EXPECT_EQ(herd.crowd().step(herd.actors, 0.1), Outcome::ok);
}

TEST(CrowdCallbacks, AHookDestroysTheCrowd) {
  for (const bool with_context : {false, true}) {
    Herd herd(two_states);
    herd.bind.on_step("A", [&](Actor& actor, float dt) {
      note_step(actor, dt);
      herd.held.reset();
    });
    herd.bind.on_step("A", note_step);
    if (with_context)
      herd.bind.on_step("A", [](Actor& /*actor*/, float /*dt*/, Context& /*context*/) {});
    herd.grow(1500);
    herd.crowd().step(herd.actors, 0.1);
    EXPECT_EQ(herd.actors[0].trace.take(), "step");
    EXPECT_EQ(herd.traces().find("step"), std::string::npos);
  }
}

TEST(CrowdCallbacks, SteppingFromACallbackIsRefused) {
  Herd herd(two_states);
  Outcome inner = Outcome::ok;
  herd.bind.on_step(
      "A", [&](Actor& /*actor*/, float dt) { inner = herd.crowd().step(herd.actors, dt); });
  herd.grow(1);
  herd.step(0.5);
  EXPECT_EQ(inner, Outcome::refused);
  EXPECT_EQ(herd.crowd().time(), Duration(0.5));
}

TEST(CrowdCallbacks, AHookThatThrowsStopsItsMemberAndTheOthersCatchUp) {
  Herd herd(R"(<state id="A"><transition game:after="1s" target="B"/></state><state id="B"/>)");
  herd.bind.on_enter("B", [&](Actor& actor) {
    if (herd.index_of(actor) == 0) throw std::runtime_error("from a hook");
  });
  herd.grow(2);
  EXPECT_THROW(herd.crowd().step(herd.actors, 1.0), std::runtime_error);
  EXPECT_EQ(herd.crowd().view(herd.actors, herd.members[0]).status(), MachineStatus::stopped);
  EXPECT_EQ(herd.step(0.1), "-A +B | -A +B");
}

}  // namespace
}  // namespace strata::test
