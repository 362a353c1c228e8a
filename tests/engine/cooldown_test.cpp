// game:cooldown.
#include <gtest/gtest.h>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

constexpr const char* dashing_chart = R"(
  <datamodel><data id="able" expr="true"/></datamodel>
  <state id="Idle">
    <transition event="dash" cond="able" game:cooldown="500ms" target="Dash"/>
    <transition event="dash"><log label="fizzle"/></transition>
  </state>
  <state id="Dash"><transition target="Idle"/></state>)";
constexpr const char* one_dash = "-Idle +Dash -Dash +Idle";

TEST(Cooldown, DisablesForExactlyItsDurationAcrossExits) {
  Rig rig(dashing_chart);
  rig.start();
  EXPECT_EQ(rig.send("dash"), one_dash);
  rig.step(Duration::from_nanoseconds(499'999'999));
  EXPECT_EQ(rig.send("dash"), "fizzle");
  rig.step(Duration::from_nanoseconds(1));
  EXPECT_EQ(rig.send("dash"), one_dash);
}

TEST(Cooldown, StartsOnlyWhenTakenAndEndsWithARestart) {
  Rig rig(dashing_chart);
  rig.start();
  rig.set("able", false);
  EXPECT_EQ(rig.send("dash"), "fizzle");
  rig.set("able", true);
  EXPECT_EQ(rig.send("dash"), one_dash);
  rig.stop();
  rig.start();
  EXPECT_EQ(rig.send("dash"), one_dash);
}

TEST(Cooldown, IsAskedForByTarget) {
  Rig rig(dashing_chart);
  rig.start();
  EXPECT_EQ(rig.machine().cooldown("Dash").fraction(), 0);
  rig.send("dash");
  rig.step(0.125);
  EXPECT_EQ(rig.machine().cooldown("Dash").fraction(), 0.75);
  EXPECT_EQ(rig.machine().cooldown("Idle").total, Duration());
  rig.step(0.375);
  EXPECT_EQ(rig.machine().cooldown("Dash").total, Duration());
}

TEST(Cooldown, PacesAnEventlessTransitionWhateverTheStep) {
  Rig rig(
      R"xml(<state id="A"><transition game:cooldown="1s"><log expr="Elapsed('A')"/></transition></state>)xml");
  EXPECT_EQ(rig.start(), "+A 0");
  EXPECT_EQ(rig.step(3.5), "1 2 3");
}

TEST(Cooldown, DoesNotStartForTheLoserOfAConflict) {
  Rig rig(R"(
    <parallel id="P">
      <state id="L"><transition event="go" target="Out"/></state>
      <state id="R"><transition event="go" game:cooldown="1s" target="Out"/></state>
    </parallel>
    <state id="Out"/>)");
  rig.start();
  EXPECT_EQ(rig.send("go"), "-R -L -P +Out");
  EXPECT_TRUE(rig.view().timers().empty());
}

TEST(CooldownExpr, IsEvaluatedEachTimeBeforeTheActions) {
  Rig rig(R"(<datamodel><data id="scale" expr="1"/></datamodel><state id="A">
    <transition event="cast" game:cooldownexpr="_event.data.cost * scale" target="A">
      <script>scale *= 2</script></transition></state>)");
  rig.start();
  EXPECT_EQ(rig.send("cast", {{"cost", 3}}), "-A +A");
  EXPECT_EQ(rig.machine().cooldown("A").total, Duration(3.0));
  rig.step(2.999);
  EXPECT_EQ(rig.send("cast", {{"cost", 0.25}}), "");
  rig.step(0.001);
  EXPECT_EQ(rig.send("cast", {{"cost", 0.25}}), "-A +A");
  EXPECT_EQ(rig.machine().cooldown("A").total, Duration(0.5));
}

TEST(CooldownExpr, ThatFailsSetsNoCooldown) {
  Rig rig(R"(<state id="A">
    <transition event="cast" game:cooldownexpr="_event.data.cost"><log label="cast"/></transition></state>)");
  rig.start();
  EXPECT_EQ(rig.send("cast", {{"cost", -1}}), "!error.execution");
  EXPECT_NE(rig.log.text().find("game:cooldownexpr gave -1"), std::string::npos);
  EXPECT_EQ(rig.send("cast", {{"cost", 1}}), "cast");
}

TEST(CooldownExpr, PacesAnEventlessTransitionWithinOneStep) {
  Rig rig(R"(<datamodel><data id="pause" expr="1"/></datamodel><state id="A">
    <transition game:cooldownexpr="pause"><log expr="Elapsed('A') "/><script>pause *= 2</script>
    </transition></state>)");
  EXPECT_EQ(rig.start(), "+A 0");
  EXPECT_EQ(rig.step(10.0), "1 3 7");
}

}  // namespace
}  // namespace strata::test
