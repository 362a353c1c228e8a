#include "analysis/findings.hpp"

namespace strata::test {
namespace {

std::string lints(std::string_view body, std::string_view attributes = {}) {
  return summary(validate(chart_of(body, attributes), {.search_bound = 0}));
}

/// The lints of a state that has these transitions, from line 2 on.
std::string lints_in_state(std::string_view transitions) {
  return lints(R"(<datamodel><data id="n" expr="0"/><data id="x" expr="0.0"/>)"
               R"(<data id="b" expr="false"/><data id="s" expr="''"/></datamodel><state id="A">)" +
               std::string(transitions) + R"(</state><state id="B"/>)");
}

bool is_impossible(const std::string& cond) {
  return lints_in_state(R"(<transition event="e" target="B" cond=")" + cond + R"("/>)") ==
         "impossible-guard@1";
}

TEST(ImpossibleGuard, IsFound) {
  for (const char* cond :
       {"false", "1 > 2", "b and not b", "n > 3 and 4 > n", "x > 1 and 1 >= x", "n == 0.5",
        "s == 'a' and s == 'b'", "b != b", "x > n and n > x", "In('B')", "not In('A')",
        "n >= 0 and 1 >= n and n != 0 and n != 1", "(b or n > 5) and not b and n == 2",
        "0 > Elapsed('A')", "0 > Math.abs(x)", "b == true and b == false"})
    EXPECT_TRUE(is_impossible(cond)) << cond;
}

TEST(ImpossibleGuard, SparesWhatCanHold) {
  for (const char* cond :
       {"x > 3 and 4 > x", "x >= 1 and 1 >= x", "x == 0.5", "s != 'a' and s != 'b'", "In('A')",
        "x >= 0 and 1 >= x and x != 0 and x != 1", "n / 2 > 0 and 1 > n / 2",
        "Math.random() > 0.5 and 0.5 > Math.random()", "b ? n > 1 : false"})
    EXPECT_FALSE(is_impossible(cond)) << cond;
}

TEST(ShadowedTransition, ByPrefixWildcardOrWeakerGuard) {
  EXPECT_EQ(lints_in_state(R"(
    <transition event="hit" target="B"/>
    <transition event="hit.hard" cond="b" target="B"/>
    <transition event="hit heal" target="B"/>
    <transition event="e" cond="n > 1" target="B"/>
    <transition event="e" cond="n > 5" target="B"/>
    <transition event="e" cond="n > 0" target="B"/>
    <transition event="*" target="B"/>
    <transition event="other" target="B"/>
    <transition cond="b" target="B"/>
    <transition cond="b and x > 0" target="B"/>)"),
            "shadowed-transition@3 shadowed-transition@6 shadowed-transition@9 "
            "shadowed-transition@11");
}

TEST(ShadowedTransition, NotByOneThatMayBeDisabled) {
  EXPECT_EQ(lints_in_state(R"(
    <transition event="hit.hard" target="B"/>
    <transition event="hit" game:cooldown="1s" target="B"/>
    <transition event="hit" game:after="1s" target="B"/>
    <transition event="hit" target="B"/>)"),
            "");
}

TEST(ShadowedTransition, ByAWeightedOneOnlyIfItHasNoWeightItself) {
  EXPECT_EQ(lints(R"(<state id="A">
    <transition event="e" game:weight="1" target="B"/>
    <transition event="e" target="B"/>
    <transition event="e" game:weight="2" target="C"/>
    <transition event="e" game:weight="0" target="C"/></state><state id="B"/><state id="C"/>)"),
            "shadowed-transition@3 impossible-guard@5");
}

TEST(ShadowedTransition, ByATimerThatEndsSooner) {
  EXPECT_EQ(lints(R"(<state id="A">
    <transition game:after="2s" target="B"/>
    <transition game:after="1s" target="B"/>
    <state id="A1">
      <transition event="e" game:after="1500ms" target="B"/>
      <transition event="f" game:after="500ms" target="B"/>
    </state></state><state id="B"/>)"),
            "shadowed-transition@2 shadowed-transition@5");
}

std::string timer_lints(std::string_view rest) {
  return lints(R"(<state id="A"><onentry><send id="t" event="timeout" delay="1s"/></onentry>)" +
               std::string(rest) +
               R"(</state><state id="B"><transition event="timeout" target="A"/></state>)"
               R"(<final id="End"/>)");
}

TEST(UncancelledSend, NeedsAnEarlyWayOutWithoutACancel) {
  const std::string expires = R"(<transition event="timeout" target="B"/>)";
  const std::string early = R"(<transition event="hit" target="B"/>)";
  const std::string careful =
      R"(<transition event="x" target="B"><cancel sendid="t"/></transition>)";
  EXPECT_EQ(timer_lints(expires + early), "uncancelled-send@1");
  EXPECT_EQ(timer_lints(expires + careful + early), "uncancelled-send@1");
  EXPECT_EQ(timer_lints(expires + early + R"(<onexit><cancel sendid="u"/></onexit>)"),
            "uncancelled-send@1 unknown-send@1");

  EXPECT_EQ(timer_lints(expires), "");
  EXPECT_EQ(timer_lints(expires + careful), "");
  EXPECT_EQ(timer_lints(expires + early + R"(<onexit><cancel sendid="t"/></onexit>)"), "");
  EXPECT_EQ(timer_lints(expires + R"(<transition event="hit" target="End"/>)"), "");
  EXPECT_EQ(timer_lints(expires + R"(<transition game:after="2s" target="B"/>)"), "");
  EXPECT_EQ(timer_lints(early), "") << "the event is meant for B";
}

TEST(UncancelledSend, IsHarmlessOnTheWayToTheEnd) {
  EXPECT_EQ(lints(R"(<state id="A"><onentry><send event="timeout" delay="1s"/></onentry>
    <transition event="timeout" target="End"/><transition event="e" target="Last"/></state>
    <state id="Last"><transition target="End"/></state><final id="End"/>)"),
            "");
}

TEST(UnusedHistory, CountsInitialAsATarget) {
  const std::string inside =
      R"(<history id="H"><transition target="A1"/></history><state id="A1"/>)";
  EXPECT_EQ(lints(R"(<state id="A">)" + inside + "</state>"), "unused-history@1");
  EXPECT_EQ(lints(R"(<state id="A" initial="H">)" + inside + "</state>"), "");
}

TEST(ResetsRegions, OnlyWhenItLooksLikeAnAccident) {
  EXPECT_EQ(lints(R"(<parallel id="P"><state id="L">
    <transition event="external" target="L2"/>
    <transition event="internal" type="internal" target="L2"/>
    <state id="L1">
      <transition event="across" target="R2"/>
      <transition event="own_region" target="L"/>
      <transition event="whole" target="P"/>
      <transition event="both" target="L2 R2"/>
      <transition event="away" target="Out"/>
    </state><state id="L2"/></state>
    <state id="R"><state id="R1"/><state id="R2"/></state></parallel><state id="Out"/>)"),
            "resets-regions@2 resets-regions@5 resets-regions@6");
}

std::string completion_lints(const std::string& regions) {
  return lints(R"(<parallel id="P"><transition event="done.state.P" target="Next"/>)" + regions +
               R"(</parallel><state id="Next"/>)");
}

TEST(NeverDone, NeedsEveryRegionToFinish) {
  const std::string finishing = R"(<state id="L"><final id="LEnd"/></state>)";
  const std::string history = R"(<history id="H" game:ignore="unused-history">)"
                              R"(<transition target="L"/></history>)";
  EXPECT_EQ(completion_lints(finishing + R"(<state id="R"/>)"), "never-done@1");
  EXPECT_EQ(completion_lints(R"(<parallel id="Inner">)" + finishing + "</parallel>"), "");
  EXPECT_EQ(completion_lints(history + finishing), "");
  EXPECT_EQ(lints(R"(<parallel id="P">)" + finishing + R"(<state id="R"/></parallel>)"), "");
}

TEST(Ignore, SilencesOneCodeOnOneElement) {
  EXPECT_EQ(lints_in_state(R"(
    <transition event="a" cond="false" game:ignore="impossible-guard"/>
    <transition event="b" cond="false" game:ignore="unused-history"/>
    <transition event="c" cond="false"/>)"),
            "impossible-guard@3 impossible-guard@4");
}

TEST(Scripts, SyntaxIsCheckedWithAnEngine) {
  SKIP_WITHOUT_ECMASCRIPT();
  const std::string_view body = R"(<state id="A"><transition event="e" cond="1 +"/></state>)";
  EXPECT_EQ(codes(body, scripted), "search-incomplete@1 script-syntax@1");
  EXPECT_EQ(summary(validate(chart_of(body, scripted))), "search-incomplete@1");
}

TEST(Lints, ATimerThatResumesMayOutlastItsParents) {
  EXPECT_EQ(codes(R"(<state id="Awake"><transition game:after="1s" target="Asleep"/>
    <history id="H" game:timers="resume"><transition target="Slow"/></history>
    <state id="Slow"><transition game:after="3s" target="Done"/></state><state id="Done"/></state>
    <state id="Asleep"><transition game:after="1s" target="H"/></state>)"),
            "");
}

}  // namespace
}  // namespace strata::test
