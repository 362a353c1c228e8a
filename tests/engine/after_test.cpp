// game:after and game:afterexpr.
#include <gmock/gmock.h>

#include <limits>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

using testing::HasSubstr;

constexpr Duration one_nanosecond = Duration::from_nanoseconds(1);

TEST(After, FiresAtExactlyItsDurationAndChainsWithinALongStep) {
  Rig rig(R"(
    <state id="A"><transition game:after="200ms" target="B"/></state>
    <state id="B"><transition game:after="300ms" target="C"/></state>
    <state id="C"><transition game:after="400ms" target="D"/></state>
    <state id="D"/>)");
  rig.start();
  EXPECT_EQ(rig.step(Duration::from_nanoseconds(199'999'999)), "");
  EXPECT_EQ(rig.step(one_nanosecond), "-A +B");
  EXPECT_EQ(rig.step(1.0), "-B +C -C +D");
  EXPECT_EQ(rig.machine().time_in("D"), Duration(0.3));
}

constexpr const char* two_timers = R"(
  <state id="A">
    <transition event="leave" target="Out"/>
    <transition event="again" target="A"/>
    <transition event="stay"/>
    <transition game:after="3s" target="Late"/>
    <transition game:after="1s" cond="false" target="Out"/>
  </state>
  <state id="Out"><transition event="back" target="A"/></state>
  <state id="Late"/>)";

TEST(After, DoesNotOutliveItsState) {
  Rig rig(two_timers);
  rig.start();
  rig.step(2.0);
  rig.send("leave");
  EXPECT_TRUE(rig.view().timers().empty());
  rig.send("back");
  EXPECT_EQ(rig.step(2.0), "");
  EXPECT_EQ(rig.step(1.0), "-A +Late");
}

TEST(After, IsRestartedByReentryButNotByATargetlessTransition) {
  Rig rig(two_timers);
  rig.start();
  for (const char* event : {"again", "stay"}) {
    EXPECT_EQ(rig.step(2.0), "");
    rig.send(event);
  }
  EXPECT_EQ(rig.step(1.0), "-A +Late");
}

TEST(After, TimerTellsWhatRemainsOfTheNextOne) {
  Rig rig(two_timers);
  rig.start();
  rig.step(0.25);
  EXPECT_EQ(rig.machine().timer("A").remaining, Duration(0.75));
  EXPECT_EQ(rig.machine().timer("A").fraction(), 0.75);
  rig.step(1.0);
  EXPECT_EQ(rig.machine().timer("A").remaining, Duration(1.75));
  EXPECT_EQ(rig.machine().timer("A").total, Duration(3.0));
  EXPECT_EQ(rig.machine().timer("Out").total, Duration());
}

TEST(After, ParentAndChildKeepTheirOwn) {
  Rig rig(R"(
    <state id="P">
      <transition game:after="1s" target="Out"/>
      <state id="A"><transition game:after="400ms" target="A"/></state>
    </state>
    <state id="Out"/>)");
  rig.start();
  EXPECT_EQ(rig.step(5.0), "-A +A -A +A -A -P +Out");
}

TEST(After, WaitsForItsConditionOnLaterSteps) {
  Rig rig(R"(
    <datamodel><data id="flag" expr="false"/></datamodel>
    <state id="A"><transition game:after="1s" cond="flag" target="B"/></state><state id="B"/>)");
  rig.bind.variable("flag", &Actor::flag);
  rig.start();
  EXPECT_EQ(rig.step(2.0), "");
  rig.actor.flag = true;
  EXPECT_EQ(rig.step(0.1), "-A +B");
}

TEST(After, WithAnEventOnlyOpensTheTransition) {
  Rig rig(R"(<state id="A"><transition event="go" game:after="1s" target="A"/></state>)");
  rig.start();
  EXPECT_EQ(rig.send("go"), "");
  EXPECT_EQ(rig.step(1.0), "");
  EXPECT_EQ(rig.send("go"), "-A +A");
  EXPECT_EQ(rig.send("go"), "");
}

constexpr const char* computed_timer = R"(
  <datamodel><data id="wait" expr="0.5"/></datamodel>
  <state id="A"><transition game:afterexpr="wait * 2" target="B"/></state>
  <state id="B"><transition event="go" target="A"/></state>)";

TEST(After, ExpressionIsReadOnEntry) {
  Rig rig(computed_timer);
  rig.start();
  rig.set("wait", 2);
  EXPECT_EQ(rig.step(1.0), "-A +B");
  rig.send("go");
  EXPECT_EQ(rig.step(3.0), "");
  EXPECT_EQ(rig.step(1.0), "-A +B");
}

TEST(After, ExpressionThatIsNoDurationIsAnError) {
  for (const double wait : {-1.0, std::numeric_limits<double>::quiet_NaN()}) {
    Rig rig(computed_timer);
    rig.start();
    rig.step(1.0);
    rig.set("wait", wait);
    EXPECT_THAT(rig.send("go"), HasSubstr("!error.execution")) << wait;
  }
}

}  // namespace
}  // namespace strata::test
