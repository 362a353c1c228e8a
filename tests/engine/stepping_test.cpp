// What a step gives each state, and what it lets happen on the way.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

constexpr std::string_view dash = R"(
  <state id="Idle"><transition event="dash" target="Dash"/></state>
  <state id="Dash"><transition game:after="200ms" target="Idle"/></state>)";

TEST(Stepping, ADashCoversTheSameDistanceAtEveryRate) {
  for (const int rate : {1, 3, 5, 10, 30, 60, 144, 20'000}) {
    Rig rig(dash);
    rig.bind.on_step("Dash", [](Actor& actor, float dt) { actor.speed += 30.0 * dt; });
    Crowd<Actor> crowd(value_of(rig.bind.link(rig.chart)));
    std::vector<Actor> actors(2);
    crowd.add(actors, 0);
    crowd.send(actors, crowd.add(actors, 1), "dash");
    rig.start();
    rig.send("dash");
    for (int frame = 0; frame < rate; ++frame) {
      rig.step(1.0 / rate);
      crowd.step(actors, 1.0 / rate);
    }
    EXPECT_NEAR(rig.actor.speed, 6, 1e-5) << rate;
    EXPECT_EQ(actors[0].speed, 0);
    EXPECT_EQ(actors[1].speed, rig.actor.speed);
  }
}

TEST(Stepping, AFixedTickIsNeverSplitByAMultipleOfIt) {
  for (const float tick : {1.0F / 60, 1.0F / 30}) {
    Rig rig(dash);
    const auto count = [tick](Actor& actor, float dt) {
      EXPECT_FLOAT_EQ(dt, tick);
      ++actor.count;
    };
    rig.bind.on_step("Dash", count).on_step("Idle", count);
    rig.start();
    rig.send("dash");
    for (int frame = 0; frame < 20; ++frame) rig.step(tick);
    EXPECT_EQ(rig.actor.count, 20);
  }
}

TEST(Stepping, AParentNoticesAtOnceWhatItsChildWrote) {
  Rig rig(R"(<datamodel><data id="hp" expr="3"/></datamodel>
    <state id="Alive"><transition cond="hp == 0" target="Dead"/>
      <invoke><content><scxml version="1.0"><datamodel><data id="hp" expr="0"/></datamodel>
        <state id="Poison"><transition game:after="1s" target="Poison"><script>hp -= 1</script></transition></state>
      </scxml></content></invoke></state>
    <state id="Dead"/>)");
  rig.bind.variable("hp", &Actor::count);
  rig.start();
  rig.step(10.0);
  EXPECT_EQ(rig.leaves(), "Dead");
  EXPECT_EQ(rig.actor.count, 0);
  EXPECT_EQ(rig.machine().time_in("Dead"), Duration(7.0));
}

TEST(Stepping, ABufferedPressIsTakenAtTheFirstMomentThatItCanBe) {
  for (const char* wait : {"game:after='300ms'", "cond='flag'", "cond=\"Elapsed('A') >= 0.3\""}) {
    Rig rig(
        R"(<datamodel><data id="flag" expr="false"/><game:event name="hit" buffer="150ms"/></datamodel>
      <state id="A"><transition game:after="300ms"><script>flag = true</script></transition>
        <transition event="hit" target="B" )" +
        std::string(wait) + R"(/></state><state id="B"/>)");
    rig.start();
    rig.step(0.2);
    EXPECT_EQ(rig.send("hit"), "");
    EXPECT_EQ(rig.step(1.0), "-A +B") << wait;
    EXPECT_EQ(rig.machine().time_in("B"), Duration(0.9)) << wait;
  }
}

TEST(Stepping, ABufferedPressOutlastsACooldown) {
  Rig rig(R"(<datamodel><game:event name="fire" buffer="100ms"/></datamodel>
    <state id="A"><transition event="fire" game:cooldown="500ms"><log label="bang"/></transition></state>)");
  rig.start();
  EXPECT_EQ(rig.send("fire"), "bang");
  rig.step(0.45);
  EXPECT_EQ(rig.send("fire"), "");
  EXPECT_EQ(rig.step(1.0), "bang");
  EXPECT_EQ(rig.log.entries.back().time, Duration(0.5));
}

TEST(Stepping, AnAfterThatStaysInItsStateFiresOnceAVisit) {
  Rig rig(R"(<state id="A"><transition game:after="1s"><log label="once"/></transition>
      <transition game:after="2s" type="internal" target="Inner"/>
      <transition event="again" target="A"/><state id="Inner"/></state>)");
  rig.start();
  for (int visit = 0; visit < 2; ++visit) {
    EXPECT_EQ(rig.step(5.0), "once -Inner +Inner");
    EXPECT_THAT(rig.view().timers(), testing::IsEmpty());
    EXPECT_FALSE(rig.view().next_timer().valid());
    EXPECT_EQ(rig.step(5.0), "");
    rig.send("again");
  }
}

TEST(Stepping, TimeInIsRightInAnyChartAndInAnyHook) {
  Rig rig(
      R"(<state id="A"><transition event="go" target="A"/><transition event="end" target="End"/></state>
    <final id="End"/>)");
  const auto note = [&](Actor& actor) {
    actor.trace.add(to_string(rig.machine().time_in("A").seconds()));
  };
  rig.bind.on_exit("A", note).on_enter("A", note);
  rig.start();
  rig.step(2.0);
  EXPECT_EQ(rig.send("go"), "-A 2 +A 0");
  rig.step(0.5);
  EXPECT_EQ(rig.machine().time_in("A"), Duration(0.5));
  rig.send("end");
  rig.step(1.0);
  EXPECT_EQ(rig.machine().time_in("End"), Duration(1.0));
}

}  // namespace
}  // namespace strata::test
