// game:modify.
#include <gtest/gtest.h>

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "support/dice.hpp"
#include "support/fixture.hpp"

namespace strata::test {
namespace {

/// A region for each modifier of `speed`, which the event "tN" switches on and off.
std::string switches(const std::vector<std::string>& modifiers) {
  std::string regions;
  for (std::size_t i = 0; i < modifiers.size(); ++i) {
    regions += numbered(R"(<state><state id="Off#"><transition event="t#" target="On#"/></state>
      <state id="On#"><transition event="t#" target="Off#"/><game:modify location="speed" )",
                        i);
    regions += modifiers[i] + "/></state></state>";
  }
  return R"(<datamodel><data id="speed" expr="100.0"/><data id="boost" expr="2"/></datamodel>
    <parallel id="P">
      <transition event="train"><script>speed += 1</script></transition>
      <transition event="quit" target="End"/>)" +
         regions + R"(</parallel><final id="End"/>)";
}

class Modify : public testing::Test {
 protected:
  Modify() {
    rig.bind.variable("speed", &Actor::speed);
    rig.start();
  }
  double speed_after(const char* event) {
    rig.send(event);
    return rig.actor.speed;
  }
  Rig rig{switches(
      {R"(scale="boost")", R"(add="10")", R"(add="5" scale="0.5")", R"(set="7")", R"(set="0")"})};
};

TEST_F(Modify, AddsComeBeforeScales) {
  EXPECT_EQ(speed_after("t0"), 200);
  EXPECT_EQ(speed_after("t1"), 220);
  EXPECT_EQ(speed_after("t2"), 115);
  EXPECT_EQ(speed_after("t0"), 57.5);
  EXPECT_EQ(rig.get("speed"), "57.5");
}

TEST_F(Modify, LastActiveSetInDocumentOrderOverrides) {
  EXPECT_EQ(speed_after("t4"), 0);
  EXPECT_EQ(speed_after("t3"), 0);
  EXPECT_EQ(speed_after("t0"), 0);
  EXPECT_EQ(speed_after("t4"), 7);
  EXPECT_EQ(speed_after("t3"), 200);
}

TEST_F(Modify, AssignmentsChangeTheBase) {
  rig.send("t0");
  EXPECT_EQ(speed_after("train"), 202);
  rig.set("speed", 30);
  EXPECT_EQ(rig.actor.speed, 60);
  EXPECT_EQ(speed_after("t0"), 30);
}

TEST_F(Modify, OperandIsReadOnEntry) {
  rig.send("t0");
  rig.set("boost", 3);
  EXPECT_EQ(speed_after("t1"), 220);
  rig.send("t0");
  EXPECT_EQ(speed_after("t0"), 330);
}

TEST_F(Modify, NothingIsLeftByStoppingOrFinishing) {
  rig.send("t0");
  rig.stop();
  EXPECT_EQ(rig.actor.speed, 100);
  rig.start();
  rig.send("t3");
  EXPECT_EQ(speed_after("quit"), 100);
}

TEST(ModifyInState, HoldsFromBeforeTheEntryActionsUntilAfterTheExitActions) {
  Rig rig(R"(
    <datamodel><data id="n" expr="3"/></datamodel>
    <state id="A">
      <onentry><log expr="n"/></onentry><onexit><log expr="n"/></onexit>
      <game:modify location="n" scale="2"/>
      <transition event="go" target="A"><log expr="n"/></transition>
    </state>)");
  rig.start();
  EXPECT_EQ(rig.send("go"), "-A 6 3 6 +A");
}

TEST(ModifyInState, SetsTruthValuesAndText) {
  Rig rig(R"(
    <datamodel><data id="flag" expr="false"/><data id="name" expr="'walk'"/></datamodel>
    <state id="A">
      <game:modify location="flag" set="true"/><game:modify location="name" set="'sneak'"/>
      <transition event="go" target="B"/>
    </state>
    <state id="B"/>)");
  rig.bind.variable("name", &Actor::name);
  rig.start();
  EXPECT_EQ(rig.get("flag") + ' ' + rig.actor.name, "true sneak");
  rig.send("go");
  EXPECT_EQ(rig.get("flag") + ' ' + rig.actor.name, "false walk");
}

TEST(ModifyInState, AMemberWithoutAnInitialValueNeedsAStartValue) {
  Rig rig(R"(
    <datamodel><data id="speed" game:type="float"/></datamodel>
    <state id="A"><game:modify location="speed" scale="2"/></state>)");
  rig.bind.variable("speed", &Actor::speed);
  EXPECT_EQ(rig.start(), "!misuse (refused)");
  for (int life = 0; life < 3; ++life) {
    rig.machine() = Machine<Actor>(value_of(rig.bind.link(rig.chart, rig.options)));
    rig.machine().start(rig.actor, {{"speed", 21}});
    EXPECT_EQ(rig.actor.speed, 42);
  }
  rig.stop();
  EXPECT_EQ(rig.actor.speed, 21);
}

TEST(ModifyProperty, ValueDependsOnWhatIsActiveAndNeverOnTheOrder) {
  const std::vector<std::string> modifiers{
      R"(scale="1.1")", R"(add="0.1")",  R"(scale="0.3" add="-7.7")",
      R"(scale="0")",   R"(add="1e17")", R"(set="0.7")"};
  Rig rig(switches(modifiers));
  rig.bind.variable("speed", &Actor::speed);
  rig.start();
  rig.set("speed", 0.1);
  std::map<unsigned, double> speed_with{{0, 0.1}};
  Dice dice(1);
  unsigned active = 0;
  for (int turn = 0; turn < 3000; ++turn) {
    const std::size_t which = dice.below(modifiers.size());
    rig.send('t' + std::to_string(which));
    active ^= 1U << which;
    ASSERT_EQ(speed_with.emplace(active, rig.actor.speed).first->second, rig.actor.speed) << active;
  }
  EXPECT_EQ(speed_with.size(), 64U);
  EXPECT_NEAR(speed_with[0b111], (0.1 + 0.1 - 7.7) * 1.1 * 0.3, 1e-12);
}

}  // namespace
}  // namespace strata::test
