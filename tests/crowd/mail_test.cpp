// Members that send to each other, throw, or start again.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <stdexcept>
#include <thread>

#include "crowd/herd.hpp"

namespace strata::test {
namespace {

constexpr std::string_view listeners = R"(<datamodel><data id="heard" expr="0"/></datamodel>
  <state id="A"><transition event="noise"><script>heard += 1</script></transition></state>)";

std::set<int> counts_of(const Herd& herd) {
  std::set<int> counts;
  for (const Actor& actor : herd.actors) counts.insert(actor.count);
  return counts;
}

TEST(CrowdMail, ManyMembersMayEachSendToAll) {
  for (const auto& [size, shouters] : {std::pair(10'000U, 27), std::pair(1'000U, 101)}) {
    Herd herd(listeners);
    herd.bind.variable("heard", &Actor::count).on_step("A", [&](Actor& actor, float /*dt*/) {
      if (actor.flag) herd.crowd().send_all(herd.actors, "noise");
    });
    herd.grow(size);
    for (int at = 0; at < shouters; ++at) herd.actors[static_cast<std::size_t>(at) * 7].flag = true;
    EXPECT_EQ(herd.crowd().step(herd.actors, 0.1), Outcome::ok);
    EXPECT_EQ(counts_of(herd), std::set{shouters});
  }
}

TEST(CrowdMail, NewsMayPassThroughEveryMemberButNotForEver) {
  for (const bool circles : {false, true}) {
    Herd herd(R"(<state id="A"/>)");
    herd.bind.on_handle("A", [&](Actor& actor, const Event& /*event*/) {
      ++actor.count;
      const std::size_t next = herd.index_of(actor) + 1;
      if (circles || next < herd.actors.size())
        herd.crowd().send(herd.actors, herd.members[next % herd.actors.size()], "news");
      return Response::handled;
    });
    herd.grow(2000);
    EXPECT_EQ(herd.crowd().send(herd.actors, herd.members[0], "news"),
              circles ? Outcome::runaway : Outcome::ok);
    EXPECT_GE(herd.actors.back().count, 1);
  }
}

TEST(CrowdMail, AnEchoToAllIsARunaway) {
  Herd herd(R"(<state id="A"/>)");
  herd.bind.on_handle("A", [&](Actor& actor, const Event& event) {
    if (event["from"] != Value(herd.index_of(actor)))
      herd.crowd().send_all(herd.actors, "echo", {{"from", herd.index_of(actor)}});
    return Response::handled;
  });
  herd.grow(200);
  EXPECT_EQ(herd.crowd().send(herd.actors, herd.members[0], "echo"), Outcome::runaway);
  EXPECT_THAT(herd.log.text(), testing::HasSubstr("keep sending each other 'echo'"));
}

TEST(CrowdMail, KeepsItsOrderAndSkipsThoseWhoCameLater) {
  Herd herd(
      R"xml(<state id="A"><transition event="*"><script>hear(_event.name)</script></transition></state>
    <datamodel><game:function name="hear" params="name:string"/></datamodel>)xml");
  herd.bind.function("hear", [](Actor& actor, std::string_view name) { actor.trace.add(name); });
  herd.bind.on_update("A", [&](Actor& /*actor*/, float /*dt*/) {
    herd.crowd().send(herd.actors, herd.members[0], "a");
    herd.crowd().send_all(herd.actors, "b");
    herd.grow(1);
    herd.crowd().send(herd.actors, herd.members[0], "c");
    herd.crowd().send_all(herd.actors, "d");
  });
  herd.grow(1);
  herd.crowd().update(herd.actors, 0.1);
  EXPECT_EQ(herd.traces(), "a b c d | d");
}

TEST(CrowdExceptions, StopTheThrowerAndNobodyElse) {
  for (const bool takes_context : {false, true}) {
    Herd herd(listeners);
    const auto hook = [&](Actor& actor, float /*dt*/) {
      if (actor.flag) throw std::runtime_error("thrown by the game");
      herd.crowd().send(herd.actors, herd.members[0], "noise");
    };
    herd.bind.variable("heard", &Actor::count);
    takes_context
        ? herd.bind.on_step("A", [&](Actor& actor, float dt, Context&) { hook(actor, dt); })
        : herd.bind.on_step("A", hook);
    herd.grow(2000);
    herd.actors[5].flag = herd.actors[1500].flag = true;
    EXPECT_THROW(herd.crowd().step(herd.actors, 0.1), std::runtime_error);
    EXPECT_EQ(herd.actors[0].count, 1998);
    EXPECT_EQ(herd.crowd().count("A"), 1998U);
    EXPECT_EQ(herd.crowd().view(herd.actors, herd.members[5]).status(), MachineStatus::stopped);
    EXPECT_EQ(herd.crowd().step(herd.actors, 0.1), Outcome::ok);
  }
}

TEST(CrowdRestart, KeepsTheHandleAndTheClock) {
  Herd herd(R"(<datamodel><data id="wait" expr="1"/></datamodel>
    <state id="A"><transition game:afterexpr="wait" target="B"/></state><state id="B"/>)");
  herd.bind.on_enter("B", [&](Actor& /*actor*/) {
    herd.crowd().restart(herd.actors, herd.members[0], {{"wait", 3}});
  });
  herd.grow(1);
  EXPECT_EQ(herd.step(1.5), "-A +B -B +A");
  EXPECT_EQ(herd.step(2.9), "");
  EXPECT_EQ(herd.crowd().restart(herd.actors, herd.members[0]), Outcome::ok);
  EXPECT_EQ(herd.crowd().view(herd.actors, herd.members[0]).timer("A").remaining, Duration(1.0));
}

TEST(CrowdMove, LeavesAnEmptyCrowdThatCanBeUsed) {
  Herd herd(two_states);
  herd.grow(2);
  const Crowd<Actor> taken = std::move(herd.crowd());
  EXPECT_EQ(taken.size(), 2U);
  EXPECT_EQ(herd.crowd().size(), 0U);
  EXPECT_EQ(herd.crowd().send(herd.actors, herd.members[0], "go"), Outcome::refused);
  EXPECT_TRUE(herd.crowd().active(herd.crowd().add(herd.actors, 0), "A"));
}

// ThreadSanitizer is the judge.
TEST(CrowdThreads, GuardsReadOnlyWhatIsBound) {
  struct Shared {
    char sound = 0;  // another thread's, as is `music`
    bool alert = false;
    char music = 0;
    int hp = 0;
  };
  Bindings<Shared> bind;
  bind.variable("alert", &Shared::alert).variable("hp", &Shared::hp);
  const auto program = value_of(bind.link(
      chart_of(R"(<datamodel><data id="alert" expr="false"/><data id="hp" expr="3"/></datamodel>
    <state id="A"><transition cond="alert" target="B"/></state>
    <state id="B"><transition cond="hp == 0" target="A"/></state>)")));
  std::vector<Shared> objects(2);
  Crowd<Shared> crowd(program);
  Machine<Shared> machine(program);
  crowd.add(objects, 0);
  machine.start(objects[1]);
  std::thread audio([&] {
    for (Shared& object : objects) object.sound = object.music = 1;
  });
  for (int frame = 0; frame < 8; ++frame) {
    objects[0].alert = objects[1].alert = frame > 3;
    crowd.step(objects, 0.1);
    machine.step(objects[1], 0.1);
  }
  audio.join();
  EXPECT_TRUE(machine.active("B") && crowd.count("B") == 1);
}

}  // namespace
}  // namespace strata::test
