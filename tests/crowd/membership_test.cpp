// Adding, removing, sending and asking, from outside callbacks.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "crowd/herd.hpp"
#include "engine/counting_memory.hpp"

namespace strata::test {
namespace {

using testing::HasSubstr;

TEST(CrowdMembership, AddingStartsAndRemovingExits) {
  Herd herd(two_states);
  herd.actors.resize(3);
  const Member member = herd.crowd().add(herd.actors, 1);
  EXPECT_EQ(herd.traces(), " | +A | ");
  EXPECT_EQ(herd.crowd().size(), 1);
  EXPECT_EQ(herd.crowd().member_at(1), member);
  EXPECT_FALSE(herd.crowd().member_at(0));

  EXPECT_EQ(herd.crowd().remove(herd.actors, member), Outcome::ok);
  EXPECT_EQ(herd.traces(), " | -A | ");
  EXPECT_EQ(herd.crowd().size(), 0);
}

TEST(CrowdMembership, AHandleStaysStaleWhenItsPlaceIsTaken) {
  Herd herd(two_states);
  herd.grow(3);
  const Member old = herd.members[1];
  herd.crowd().remove(herd.actors, old);
  ASSERT_EQ(herd.crowd().free_index(), 1);
  const Member successor = herd.crowd().add(herd.actors, 1);
  herd.traces();

  EXPECT_TRUE(herd.crowd().contains(successor));
  EXPECT_FALSE(herd.crowd().contains(old));
  EXPECT_EQ(herd.crowd().send(herd.actors, old, "go"), Outcome::refused);
  EXPECT_EQ(herd.crowd().remove(herd.actors, old), Outcome::refused);
  EXPECT_EQ(herd.crowd().view(herd.actors, old).status(), MachineStatus::stopped);
  EXPECT_EQ(herd.traces(), " |  | ");
  EXPECT_THAT(herd.log.text(), HasSubstr("[stale-member]"));
}

TEST(CrowdMembership, FreeIndexIsTheLowestAcrossParts) {
  Herd herd(two_states);
  herd.grow(2048);
  EXPECT_EQ(herd.crowd().free_index(), 2048);
  herd.crowd().remove(herd.actors, herd.members[1500]);
  EXPECT_EQ(herd.crowd().free_index(), 1500);
  herd.crowd().remove(herd.actors, herd.members[7]);
  EXPECT_EQ(herd.crowd().free_index(), 7);
}

TEST(CrowdMembership, WrongCallsAreRefusedAndChangeNothing) {
  Herd herd(R"(<state id="A"><transition game:after="1s" target="B"/></state><state id="B"/>)");
  herd.grow(2);
  Crowd<Actor>& crowd = herd.crowd();
  EXPECT_FALSE(crowd.add(herd.actors, 0));
  EXPECT_FALSE(crowd.add(herd.actors, 2));
  EXPECT_EQ(crowd.step(std::span(herd.actors).first(1), 5.0), Outcome::refused);
  EXPECT_EQ(crowd.step(herd.actors, -1.0), Outcome::refused);
  EXPECT_EQ(crowd.step(herd.actors, std::numeric_limits<double>::quiet_NaN()), Outcome::refused);
  EXPECT_EQ(crowd.step_part(herd.actors, 1, 5.0), Outcome::refused);
  EXPECT_EQ(herd.log.entries.size(), 6);
  EXPECT_EQ(crowd.time(), Duration());
  EXPECT_EQ(herd.traces(), " | ");
}

TEST(CrowdMembership, SendsToOneOrAllAndCountsStates) {
  Herd herd(two_states);
  herd.grow(3);
  Crowd<Actor>& crowd = herd.crowd();
  crowd.send(herd.actors, herd.members[2], "go");
  EXPECT_EQ(herd.traces(), " |  | -A +B");
  crowd.send_all(herd.actors, "go");
  EXPECT_EQ(herd.traces(), "-A +B | -A +B | -B +A");
  EXPECT_EQ(crowd.count("B"), 2);
  EXPECT_TRUE(crowd.active(herd.members[2], "A"));

  std::vector<Member> visited;
  crowd.for_each_in("B", [&](Member member) { visited.push_back(member); });
  EXPECT_THAT(visited, testing::ElementsAre(herd.members[0], herd.members[1]));
}

TEST(CrowdMembership, ALateMemberHasTimersOfItsOwn) {
  Herd herd(R"(<state id="A"><transition game:after="1s" target="B"/></state><state id="B"/>)");
  herd.grow(1);
  herd.step(0.75);
  herd.grow(1);
  EXPECT_EQ(herd.step(0.5), "-A +B | ");
  EXPECT_EQ(herd.crowd().view(herd.actors, herd.members[0]).time_in("B"), Duration(0.25));
  EXPECT_EQ(herd.step(0.5), " | -A +B");
}

TEST(CrowdMembership, MembersRollDifferentNumbersUnlessSeededAlike) {
  Herd herd(R"x(<datamodel><data id="roll" expr="Math.random()"/></datamodel><state id="A"/>)x");
  herd.grow(2);
  herd.actors.resize(4);
  const auto roll = [&](Member member) {
    return herd.crowd().view(herd.actors, member).get("roll").number();
  };
  EXPECT_NE(roll(herd.members[0]), roll(herd.members[1]));
  EXPECT_EQ(roll(herd.crowd().add(herd.actors, 2, 7)), roll(herd.crowd().add(herd.actors, 3, 7)));
}

TEST(CrowdMembership, MembersInvokeCharts) {
  Herd herd(R"(<state id="A"><invoke><content><scxml version="1.0">
      <state id="Wait"><transition game:after="1s" target="End"/></state><final id="End"/>
    </scxml></content></invoke><transition event="done.invoke" target="B"/></state><state id="B"/>)");
  herd.bind.on_step("Wait", [](Actor& actor, float /*dt*/) { actor.trace.add("step"); });
  herd.grow(1);
  EXPECT_EQ(herd.step(0.5), "step");
  herd.grow(1);
  EXPECT_EQ(herd.step(0.5), "step -Wait +End -End -A +B | step");
}

TEST(CrowdMembership, ARunawayMemberLeavesTheOthersRunning) {
  Herd herd(R"(<datamodel><data id="flag" expr="false"/></datamodel>
    <state id="A"><transition cond="flag"/><transition game:after="1s" target="B"/></state><state id="B"/>)");
  herd.bind.variable("flag", &Actor::flag);
  herd.grow(2);
  herd.actors[0].flag = true;
  EXPECT_EQ(herd.crowd().step(herd.actors, 1.0), Outcome::runaway);
  EXPECT_EQ(herd.traces(), " | -A +B");
  herd.actors[0].flag = false;
  EXPECT_EQ(herd.step(0.0), "-A +B | ");
}

TEST(CrowdMembership, AMemberTakesAtMostTwentyBytesAndChurnTakesNoMore) {
  CountingMemory memory;
  Herd herd(two_states);
  herd.options.memory = &memory;
  herd.grow(1);
  const std::size_t before = memory.bytes_in_use;
  herd.grow(10'240);
  EXPECT_LE(memory.bytes_in_use - before, 20 * 10'240);

  const auto churn = [&] {
    for (std::size_t at = 0; at < 3000; ++at) {
      herd.crowd().remove(herd.actors, herd.crowd().member_at(at));
      herd.crowd().send(herd.actors, herd.crowd().add(herd.actors, at), "go");
    }
    return memory.bytes_in_use;
  };
  const std::size_t warm = churn();
  EXPECT_EQ(churn(), warm);
}

TEST(CrowdMove, FillsAHoleWithTheLastMemberAndRunsNoHook) {
  Herd herd(two_states);
  herd.grow(3);
  Crowd<Actor>& crowd = herd.crowd();
  crowd.send(herd.actors, herd.members[2], "go");
  EXPECT_FALSE(crowd.move(herd.actors, herd.members[2], 0));
  EXPECT_FALSE(crowd.move(herd.actors, herd.members[2], 3));
  crowd.remove(herd.actors, herd.members[0]);
  herd.traces();

  herd.actors.pop_back();
  const Member moved = crowd.move(herd.actors, herd.members[2], 0);
  EXPECT_EQ(moved, crowd.member_at(0));
  EXPECT_FALSE(crowd.contains(herd.members[0]));
  EXPECT_FALSE(crowd.move(herd.actors, herd.members[2], 0));
  EXPECT_EQ(crowd.free_index(), 2U);
  EXPECT_EQ(herd.step(0.1), " | ");
  crowd.send_all(herd.actors, "go");
  EXPECT_EQ(herd.traces(), "-B +A | -A +B");
}

TEST(CrowdMove, IsRefusedInACallback) {
  Herd herd(two_states);
  herd.bind.on_step("A", [&](Actor& /*actor*/, float /*dt*/) {
    EXPECT_FALSE(herd.crowd().move(herd.actors, herd.members[0], 1));
  });
  herd.grow(1);
  herd.actors.emplace_back();
  herd.step(0.1);
  EXPECT_NE(herd.log.text().find("move was called from a callback"), std::string::npos);
}

TEST(CrowdTime, EachMemberMayHaveItsOwnPace) {
  Herd herd(
      R"(<state id="A"><transition game:after="1s" target="B"/><transition event="go" target="B"/></state><state id="B"/>)");
  herd.bind.on_step("A", [](Actor& actor, float dt) { actor.speed += dt; });
  herd.grow(4);
  Crowd<Actor>& crowd = herd.crowd();
  for (const double wrong : {-1.0, 1e9, std::nan("")})
    EXPECT_EQ(crowd.set_time_scale(herd.members[0], wrong), Outcome::refused);
  crowd.set_time_scale(herd.members[1], 0.25);
  crowd.set_time_scale(herd.members[2], 0);
  crowd.set_time_scale(herd.members[3], 2);
  EXPECT_EQ(herd.step(0.5), " |  |  | -A +B");
  EXPECT_EQ(herd.actors[1].speed, 0.125);
  crowd.set_time_scale(herd.members[1], 1);
  EXPECT_EQ(herd.step(0.5), "-A +B |  |  | ");
  EXPECT_EQ(herd.step(0.375), " | -A +B |  | ");
  EXPECT_EQ(crowd.view(herd.actors, herd.members[2]).time(), Duration());
  crowd.send(herd.actors, herd.members[2], "go");
  EXPECT_EQ(herd.traces(), " |  | -A +B | ");

  crowd.remove(herd.actors, herd.members[2]);
  const Member next = crowd.add(herd.actors, 2);
  EXPECT_EQ(crowd.time_scale(next), 1);
  EXPECT_EQ(crowd.view(herd.actors, next).time(), crowd.time());
}

}  // namespace
}  // namespace strata::test
