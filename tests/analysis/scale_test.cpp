#include "analysis/findings.hpp"

namespace strata::test {
namespace {

/// Thirty regions that share "reset", and then `more` of them.
std::string many_regions(const std::string& more) {
  return R"(<parallel id="P">)" +
         repeated(
             R"(<state id="R#"><state id="Off#"><transition event="on#" target="On#"/></state>)"
             R"(<state id="On#"><transition event="reset" target="Off#"/></state></state>)",
             30) +
         more + "</parallel>";
}

TEST(ManyRegions, AreSearchedCompletely) { EXPECT_EQ(codes(many_regions("")), ""); }

TEST(ManyRegions, DoNotHideADeadTransition) {
  EXPECT_EQ(codes(many_regions(R"x(<state id="X">
    <transition event="e" cond="In('On3') and In('Off3')"/>
    <transition event="e" cond="In('On3') and In('Off4')"/></state>)x")),
            "dead-transition@2");
}

TEST(ManyRegions, DoNotHideABrokenInvariant) {
  EXPECT_THAT(counterexample("broken-invariant",
                             many_regions("") +
                                 R"x(<game:invariant cond="not (In('On7') and In('On23'))"/>)x"),
              ElementsAre("send on7", "send on23"));
}

TEST(ManyRegions, DoNotHideALoop) {
  EXPECT_THAT(counterexample("eventless-loop", many_regions(R"x(<state id="X">
    <state id="X1"><transition cond="In('On7')" target="X2"/></state>
    <state id="X2"><transition cond="In('On23')" target="X1"/></state></state>)x")),
              ElementsAre("send on7", "send on23"));
}

TEST(ManyRegions, MayCompeteWithTheirParentAndLeaveIt) {
  const std::string regions =
      repeated(R"(<state id="R#"><state id="A#"><transition event="next#" target="B#"/></state>)"
               R"(<state id="B#"><transition event="hit" target="A#"/>)"
               R"(<transition event="quit#" target="Out"/></state></state>)",
               30);
  const Chart chart = chart_of(R"(<parallel id="P"><transition event="hit" target="Hurt"/>)" +
                               regions + R"(</parallel><state id="Out"/><state id="Hurt"/>)");
  EXPECT_EQ(summary(validate(chart, {.search_bound = 200'000})), "");
}

TEST(ManyHistories, DoNotMultiply) {
  const std::string groups = repeated(
      R"(<state id="G#"><transition event="next" target="H@"/>)"
      R"(<history id="H#"><transition target="A#"/></history>)"
      R"(<state id="A#"><transition event="e" target="B#"/></state><state id="B#"/></state>)",
      30);
  EXPECT_EQ(codes(groups + R"(<state id="X"><transition event="e" target="Y"/></state>
    <state id="Y"/>)"),
            "unreachable-state@1 unreachable-state@2");
}

TEST(Bound, ASearchThatIsCutShortSaysSoAndClaimsNoMore) {
  const Chart chain =
      chart_of(repeated(R"(<state id="S#"><transition event="e" target="S@"/></state>)", 200) +
               "\n<state id='Orphan'/>");
  EXPECT_EQ(summary(validate(chain)), "unreachable-state@2");
  const auto found = validate(chain, {.search_bound = 600});
  ASSERT_EQ(summary(found), "search-incomplete@1 unreachable-state@2");
  EXPECT_EQ(found[0].severity, Severity::note);
}

TEST(Bound, CoupledRegionsStillGiveUpAShallowBugAndReportProgress) {
  const Chart chart = chart_of(
      R"x(<game:invariant cond="not (In('On1') and In('On2'))"/><parallel id="P">)x" +
      repeated(R"x(<state id="R#"><state id="Off#">)x"
               R"x(<transition event="on#" cond="In('Off@')" target="On#"/></state>)x"
               R"x(<state id="On#"><transition event="off#" target="Off#"/></state></state>)x",
               30) +
      "</parallel>");
  std::vector<std::size_t> reports;
  const auto progress = [&](std::size_t done, std::size_t bound) {
    EXPECT_EQ(bound, 100'000U);
    reports.push_back(done);
  };
  const auto found = validate(chart, {.search_bound = 100'000, .progress = progress});
  ASSERT_EQ(summary(found), "search-incomplete@1 broken-invariant@1");
  EXPECT_THAT(found[1].scenario, ElementsAre("send on1", "send on2"));
  EXPECT_FALSE(reports.empty());
  EXPECT_TRUE(std::is_sorted(reports.begin(), reports.end()));
}

TEST(Bound, ThePlayerIsSearchedCompletely) {
  const Chart player = value_of(load_file(STRATA_SOURCE_DIR "/charts/platformer/player.scxml"));
  EXPECT_EQ(to_string(validate(player)), "");
}

}  // namespace
}  // namespace strata::test
