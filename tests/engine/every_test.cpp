// game:every and game:everyexpr.
#include <gmock/gmock.h>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

using testing::HasSubstr;

TEST(Every, FiresAtEachMultipleHoweverTimeIsCut) {
  for (const int steps : {1, 4, 25, 1000}) {
    Rig rig(R"x(<datamodel><data id="sum" expr="0.0"/></datamodel><state id="A">
      <transition game:every="250ms"><script>sum += Elapsed('A')</script></transition></state>)x");
    rig.start();
    for (int step = 0; step < steps; ++step) rig.step(1.0 / steps);
    EXPECT_EQ(rig.get("sum"), "2.5") << steps;
    EXPECT_EQ(rig.machine().timer("A").remaining, Duration(0.25));
  }
}

TEST(Every, WaitsForTheNextMultipleWhenItsCondIsFalse) {
  Rig rig(R"(<datamodel><data id="seen" expr="false"/></datamodel>
    <state id="A"><transition game:every="1s" cond="seen" target="B"/></state><state id="B"/>)");
  rig.start();
  EXPECT_EQ(rig.step(2.5), "");
  EXPECT_EQ(rig.set("seen", true), "");
  EXPECT_EQ(rig.step(0.499), "");
  EXPECT_EQ(rig.step(0.001), "-A +B");
}

TEST(Every, AsksOnceAPeriodThoughOtherTransitionsAreTakenThen) {
  Rig rig(R"x(<datamodel><game:function name="look" returns="bool"/></datamodel><parallel id="P">
    <state id="Eyes"><transition game:every="1s" cond="look()"/></state>
    <state id="Feet"><transition game:every="500ms"/></state></parallel>)x");
  int looks = 0;
  rig.bind.function("look", [&](Actor& /*actor*/) { return ++looks < 0; });
  rig.start();
  for (int step = 0; step < 30; ++step) rig.step(0.1);
  EXPECT_EQ(looks, 3);
}

TEST(Every, TwoOfOneStateBothFireAndLeavingStartsThemOver) {
  Rig rig(R"(<state id="A"><transition event="again" target="A"/>
    <transition game:every="1s"><log label="one"/></transition>
    <transition game:every="2s"><log label="two"/></transition></state>)");
  rig.start();
  EXPECT_EQ(rig.step(2.5), "one one two");
  EXPECT_EQ(rig.send("again"), "-A +A");
  EXPECT_EQ(rig.step(0.9), "");
  EXPECT_EQ(rig.step(0.1), "one");
}

TEST(Every, SkipsThePeriodsThatEndDuringItsCooldown) {
  Rig rig(R"x(<state id="A">
    <transition game:every="1s" game:cooldown="1500ms"><log expr="Elapsed('A')"/></transition></state>)x");
  rig.start();
  EXPECT_EQ(rig.step(6.0), "1 3 5");
}

TEST(Every, GoesOnAfterARunaway) {
  Rig rig(R"(<datamodel><data id="stuck" expr="true"/></datamodel><parallel id="P">
    <state id="Loop"><transition game:after="1s" game:cooldown="0s" cond="stuck" game:consume="true"/></state>
    <state id="Beat"><transition game:every="1s"><log label="beat"/></transition></state></parallel>)");
  rig.start();
  EXPECT_EQ(rig.machine().step(rig.actor, 1.0), Outcome::runaway);
  rig.set("stuck", false);
  EXPECT_EQ(rig.step(0.0), "beat");
  EXPECT_EQ(rig.step(2.0), "beat beat");
}

constexpr const char* computed_period = R"x(
  <datamodel><data id="period" expr="0.5"/></datamodel>
  <state id="A"><transition event="again" target="A"/>
    <transition game:everyexpr="period"><log expr="Elapsed('A')"/></transition></state>)x";

TEST(EveryExpr, IsEvaluatedOnEntryOnly) {
  Rig rig(computed_period);
  rig.start();
  rig.set("period", 2.0);
  EXPECT_EQ(rig.step(1.0), "0.5 1");
  rig.send("again");
  EXPECT_EQ(rig.step(4.0), "2 4");
}

TEST(EveryExpr, MustBePositive) {
  Rig rig(computed_period);
  rig.start();
  rig.set("period", 0.0);
  EXPECT_EQ(rig.send("again"), "-A +A !error.execution");
  EXPECT_THAT(rig.log.text(), HasSubstr("game:everyexpr gave 0, which is not a positive number"));
  EXPECT_EQ(rig.step(10.0), "");
}

}  // namespace
}  // namespace strata::test
