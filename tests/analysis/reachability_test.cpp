#include "analysis/findings.hpp"

namespace strata::test {
namespace {

TEST(Reachability, ReportsOnlyTheOutermostUnreachableState) {
  EXPECT_EQ(codes(R"(<state id="A"/>
    <state id="B"><state id="B1"><transition event="e" target="C"/></state></state>
    <state id="C"/>)"),
            "unreachable-state@2 unreachable-state@3");
}

TEST(Reachability, TheGameMayChangeAnyVariableBetweenSteps) {
  EXPECT_EQ(codes(R"(<datamodel><data id="n" expr="0"/></datamodel>
    <state id="A"><onentry><script>n = 1</script></onentry><transition cond="n == 7" target="B"/></state>
    <state id="B"/>)"),
            "");
}

TEST(Reachability, ButNotWithinOne) {
  EXPECT_EQ(codes(R"(<datamodel><data id="n" expr="0"/></datamodel>
    <state id="A"><transition cond="n > 5" target="Choice"/></state>
    <state id="Choice">
      <transition cond="3 > n" target="Low"/>
      <transition target="High"/>
      <transition event="e" target="A"/>
    </state>
    <state id="Low"/><state id="High"/>)"),
            "dead-transition@4 dead-transition@6 unreachable-state@8");
}

TEST(Reachability, InIsExact) {
  EXPECT_EQ(codes(R"x(<parallel id="P">
    <state id="L"><state id="L1"><transition event="go" target="L2"/></state><state id="L2">
      <transition event="e" cond="In('R1')"/>
      <transition event="f" cond="In('R2')"/></state></state>
    <state id="R"><state id="R1"><transition event="go" target="R2"/></state><state id="R2"/></state>
    </parallel>)x"),
            "dead-transition@3");
}

TEST(Reachability, FollowsTheInternalQueueInOrder) {
  EXPECT_EQ(codes(R"(<state id="A">
    <onentry><if cond="true"><raise event="first"/><else/><raise event="second"/></if>
      <raise event="second"/></onentry>
    <transition event="second" target="B"/>
    <transition event="first" target="B"/></state><state id="B"/>)"),
            "dead-transition@4");
}

TEST(Reachability, AnErrorMaySkipTheRestOfABlock) {
  EXPECT_EQ(codes(R"(<state id="A">
    <onentry><script>risky()</script><raise event="first"/></onentry>
    <onentry><raise event="second"/></onentry>
    <transition event="second" target="B"/>
    <transition event="first" target="B"/></state><state id="B"/>)",
                  scripted),
            "");
}

TEST(Reachability, SeesModifiers) {
  EXPECT_EQ(codes(R"(<datamodel><data id="speed" expr="5.0"/></datamodel>
    <state id="Frozen"><game:modify location="speed" set="0"/>
      <transition event="thaw" target="Free"/>
      <transition event="run" cond="speed > 1"/></state>
    <state id="Free"><transition event="run" cond="speed > 1"/></state>)"),
            "dead-transition@4");
}

TEST(Reachability, ExplainsATransitionThatAlwaysLoses) {
  const auto found = findings_of(R"(<parallel id="P">
    <state id="L"><transition event="e" target="Out"/></state>
    <state id="R"><transition event="e" target="Out"/></state></parallel><state id="Out"/>)");
  ASSERT_EQ(summary(found), "dead-transition@3");
  EXPECT_THAT(found[0].message, HasSubstr("conflicts with the transition on line 2"));
}

TEST(Reachability, ANestedParallelThatFinishesLastCompletesTheOuter) {
  EXPECT_EQ(codes(R"(<parallel id="P" game:ignore="stuck-state">
    <transition event="done.state.P" target="Next"/>
    <state id="L"><final id="LEnd"/></state>
    <parallel id="Inner"><state id="R">
      <state id="R1"><transition event="e" target="REnd"/></state><final id="REnd"/>
    </state></parallel></parallel>
    <state id="Next"/>)"),
            "");
}

TEST(Reachability, NamesAMisspeltDoneEvent) {
  const auto found = findings_of(R"(<state id="Attack"><final id="End"/>
    <transition event="done.state.Atack"/></state>)");
  ASSERT_EQ(summary(found), "dead-transition@2");
  EXPECT_THAT(found[0].message, HasSubstr("did you mean 'Attack'?"));
}

TEST(StuckState, HasAWayOutThatCannotBeTaken) {
  EXPECT_EQ(codes(R"(<state id="Alive"><transition event="die" target="Dead"/>
      <state id="Idle"><transition event="hide" target="Hidden"/></state>
      <state id="Hidden"><transition event="die"/><transition event="wait" target="Hidden"/></state>
    </state>
    <state id="Dead"><transition event="twitch" target="Dead"/></state>)"),
            "stuck-state@3");
}

TEST(StuckState, TwoRegionsThatWaitForEachOther) {
  EXPECT_EQ(codes(R"x(<parallel id="P">
    <state id="L"><state id="L1">
      <transition cond="In('R2')" target="L2"/></state>
      <state id="L2"/></state>
    <state id="R"><state id="R1" game:ignore="stuck-state">
      <transition cond="In('L2')" target="R2" game:ignore="dead-transition"/></state>
      <state id="R2" game:ignore="unreachable-state"/></state></parallel>)x"),
            "stuck-state@2 dead-transition@3 unreachable-state@4");
}

TEST(Children, AreEachCheckedOnce) {
  const std::string child = scxml(R"(<state id="C"/><state id="Lost"/>)");
  const Resolver resolver = [&](std::string_view, std::string_view) {
    return Asset{"child.scxml", child};
  };
  const Chart parent = value_of(load_text(
      scxml(R"(<state id="A"><invoke src="child.scxml"/><invoke src="child.scxml"/></state>)"),
      "parent.scxml", {resolver}));
  const auto found = validate(parent);
  ASSERT_EQ(summary(found), "unreachable-state@1");
  EXPECT_EQ(found[0].file, "child.scxml");
}

}  // namespace
}  // namespace strata::test
