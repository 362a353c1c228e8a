#include "analysis/findings.hpp"

namespace strata::test {
namespace {

constexpr std::string_view loop = "eventless-loop";
constexpr std::string_view broken = "broken-invariant";

/// After "go", A and B lead to each other under these conditions. The first is on line 5.
std::string back_and_forth(const std::string& there, const std::string& back) {
  return R"(<datamodel><data id="hp" expr="100"/><data id="most" expr="100"/>
    <data id="x" expr="0.0"/><data id="mood" expr="'calm'"/>
    <game:function name="sees" returns="bool"/></datamodel>
    <state id="Start"><transition event="go" target="A"/></state>
    <state id="A"><transition cond=")" +
         there + R"(" target="B"/></state>
    <state id="B"><transition cond=")" +
         back + R"(" target="A"/></state>)";
}

TEST(Loop, OverlappingConditions) {
  const std::string body = back_and_forth("10 > hp", "hp >= 5");
  const auto found = findings_of(body);
  ASSERT_EQ(summary(found), "eventless-loop@5");
  EXPECT_THAT(found[0].message, HasSubstr("A -> B -> A"));
  EXPECT_EQ(found[0].severity, Severity::error);
  EXPECT_THAT(found[0].scenario, ElementsAre("set hp = 9", "send go"));
  EXPECT_EQ(replay(chart_of(body), found[0].scenario), Ending::runaway);
}

TEST(Loop, NotWhenTheConditionsExcludeEachOther) {
  EXPECT_EQ(codes(back_and_forth("10 > hp", "hp >= 10")), "");
  EXPECT_EQ(codes(back_and_forth("10 > hp", "hp > 9")), "");
  EXPECT_EQ(codes(back_and_forth("most > hp", "hp >= most")), "");
  EXPECT_EQ(codes(back_and_forth("sees()", "not sees()")), "");
  EXPECT_EQ(codes(back_and_forth("mood == 'calm'", "mood == 'angry'")), "");
  EXPECT_EQ(codes(back_and_forth("hp + 1 > 10", "10 > hp")), "");
  EXPECT_EQ(codes(back_and_forth("Math.random() > 0.5", "true")), "");
}

std::string counter(const std::string& cond) {
  return R"(<datamodel><data id="i" expr="0"/></datamodel>
    <state id="Start"><transition event="go" target="A"/></state><state id="A">
    <transition cond=")" +
         cond + R"("><script>i += 1</script></transition>
    <transition event="again"><script>i = 0</script></transition></state>)";
}

TEST(Loop, CountingUpToALimitIsNone) {
  EXPECT_EQ(codes(counter("3 > i")), "");
  EXPECT_EQ(codes(counter("500 > i")), "");
}

TEST(Loop, CountingForEverIsOne) {
  EXPECT_THAT(counterexample(loop, counter("i >= 0")), ElementsAre("send go"));
}

TEST(Loop, ATimerThatWasJustStartedBreaksIt) {
  EXPECT_EQ(codes(R"(<state id="A"><transition game:after="1ms" target="B"/></state>
    <state id="B"><transition target="A"/></state>)"),
            "");
  EXPECT_EQ(codes(R"(<datamodel><data id="wait" expr="0.5" game:kind="constant"/></datamodel>
    <state id="A"><transition game:afterexpr="wait" target="A"/></state>)"),
            "");
  EXPECT_EQ(codes(R"(<state id="A"><transition game:cooldown="1s" target="A"/></state>)"), "");
  EXPECT_EQ(codes(R"x(<state id="A"><transition cond="Elapsed('A') > 1" target="A"/></state>)x"),
            "");
}

TEST(Loop, ThroughRaisedAndSentEvents) {
  for (const char* action : {R"(<send event="e"/>)", R"(<raise event="e"/><raise event="e"/>)"})
    EXPECT_THAT(counterexample(loop, std::string(R"(<state id="A"><transition event="e">)") +
                                         action + "</transition></state>"),
                ElementsAre("send e"));
}

TEST(Loop, AtTheStart) {
  EXPECT_THAT(counterexample(loop, R"(<state id="A"><transition target="A"/></state>)"),
              ElementsAre("step 0s"));
}

TEST(Loop, UnderScriptsIsAnErrorOnlyIfItRuns) {
  SKIP_WITHOUT_ECMASCRIPT();
  const auto polling = [](const std::string& back) {
    return R"(<datamodel><data id="n" expr="1"/></datamodel>
      <state id="Start"><transition event="go" target="A"/></state>
      <state id="A"><transition cond="n > 0" target="B"/></state>
      <state id="B"><transition cond=")" +
           back + R"(" target="A"/></state>)";
  };
  EXPECT_EQ(codes(polling("0 >= n"), scripted), "search-incomplete@1");
  EXPECT_THAT(counterexample(loop, polling("n == 1"), scripted), ElementsAre("send go"));
  EXPECT_EQ(codes(polling("n == 1"), R"(datamodel="lua")"), "search-incomplete@1");
}

TEST(Loop, WithoutConditionsIsAWarningInAChartThatCannotRun) {
  const auto found =
      findings_of(R"(<state id="A"><transition target="A"/></state>)", R"(datamodel="lua")");
  ASSERT_EQ(summary(found), "eventless-loop@1");
  EXPECT_EQ(found[0].severity, Severity::warning);
}

TEST(Invariant, IsCheckedOnlyAtRest) {
  EXPECT_EQ(codes(R"x(<datamodel><data id="hp" expr="3"/></datamodel>
    <game:invariant cond="hp > 0 or In('Dead')"/>
    <state id="Alive"><transition cond="0 >= hp" target="Dead"/>
      <transition event="hit"><script>hp -= 1</script></transition></state>
    <state id="Dead"/>)x"),
            "");
}

TEST(Invariant, GetsTheShortestScenario) {
  EXPECT_THAT(counterexample(broken, R"x(<game:invariant cond="not In('D')"/>
    <state id="A"><transition event="long" target="B"/><transition event="short" target="C"/></state>
    <state id="B"><transition event="on" target="C"/></state>
    <state id="C"><transition event="last" target="D"/></state><state id="D"/>)x"),
              ElementsAre("send short", "send last"));
}

TEST(Invariant, CountsSetLinesInTheLength) {
  EXPECT_THAT(counterexample(broken, R"x(<game:invariant cond="not In('C')"/>
    <datamodel><data id="p" expr="false"/><data id="q" expr="false"/></datamodel>
    <state id="A"><transition cond="p and q" target="C"/><transition event="a" target="B"/></state>
    <state id="B"><transition event="b" target="C"/></state><state id="C"/>)x"),
              ElementsAre("send a", "send b"));
}

std::vector<std::string> scenario_for(const std::string& cond) {
  return counterexample(
      broken, R"x(<game:invariant cond="not In('B')"/>)x" + back_and_forth(cond, "false"));
}

TEST(Invariant, ScenarioSetsEachKindOfInput) {
  EXPECT_THAT(scenario_for("x > 0.1 and 0.2 > x"), ElementsAre("set x = 0.11", "send go"));
  EXPECT_THAT(scenario_for("sees() and mood != 'angry'"),
              ElementsAre("set sees() = true", "send go"));
  EXPECT_THAT(scenario_for("mood == 'angry'"), ElementsAre(R"(set mood = "angry")", "send go"));
  EXPECT_THAT(scenario_for("x > 5 or hp == 100"), ElementsAre("send go"));
  EXPECT_THAT(scenario_for("most * 0.3 > hp and hp > 20"),
              ElementsAre(testing::StartsWith("set "), "send go"));
}

TEST(Invariant, ScenarioHasPayloads) {
  EXPECT_THAT(counterexample(broken, R"x(<game:invariant cond="not In('B')"/>
    <datamodel><game:event name="hit" params="damage:int, fatal:bool"/></datamodel>
    <state id="A"><transition event="hit" cond="_event.data.damage > 2" target="B"/></state>
    <state id="B"/>)x"),
              ElementsAre("send hit damage=3 fatal=false"));
}

TEST(Invariant, ScenarioSetsTheBaseOfAModifiedVariable) {
  EXPECT_THAT(counterexample(broken, R"x(<game:invariant cond="not In('B')"/>
    <datamodel><data id="speed" expr="200.0"/></datamodel>
    <state id="A"><game:modify location="speed" scale="0.5"/>
      <transition event="e" cond="speed > 300" target="B"/></state><state id="B"/>)x"),
              ElementsAre("set speed = 601", "send e"));
}

TEST(Loop, APeriodIsNone) {
  EXPECT_EQ(codes(R"(<datamodel><data id="wait" expr="0.5"/></datamodel>
    <state id="A"><transition game:every="1s"/><transition game:everyexpr="wait"/></state>)"),
            "");
}

TEST(Invariant, ScenarioWaitsForTheNextPeriod) {
  EXPECT_THAT(counterexample(broken, R"x(<game:invariant cond="not In('C')"/>
    <state id="Top"><transition game:every="1s" cond="In('B')" target="C"/>
      <state id="A"><transition game:after="1500ms" target="B"/></state><state id="B"/>
    </state><state id="C"/>)x"),
              ElementsAre("step 2s"));
}

TEST(Invariant, ScenarioWaitsForEachKindOfTimer) {
  EXPECT_THAT(counterexample(broken, R"x(<game:invariant cond="not In('D')"/>
    <state id="A"><transition game:after="200ms" target="B"/></state>
    <state id="B"><transition event="e" cond="Elapsed('B') >= 0.3" target="C"/></state>
    <state id="C"><transition event="f" game:after="2s" target="D"/></state><state id="D"/>)x"),
              ElementsAre("step 500ms", "send e", "step 2s", "send f"));
  EXPECT_THAT(counterexample(broken, R"x(<game:invariant cond="not (In('Dash') and In('Twice'))"/>
    <parallel id="P"><state id="Body">
      <state id="Idle"><transition event="dash" game:cooldown="1s" target="Dash"/></state>
      <state id="Dash"><transition event="stop" target="Idle"/></state></state>
    <state id="Count"><state id="Once"><transition event="stop" cond="In('Dash')" target="Twice"/>
      </state><state id="Twice"/></state></parallel>)x"),
              testing::UnorderedElementsAre("send dash", "send stop", "step 1s", "send dash"));
}

TEST(Invariant, ScenarioLetsADelayedSendArrive) {
  EXPECT_THAT(counterexample(broken, R"x(<game:invariant cond="not In('C')"/>
    <state id="A"><onentry><send event="ring" delay="1s"/></onentry>
      <transition event="ring" target="B"/></state>
    <state id="B"><transition game:after="1s" target="C"/></state><state id="C"/>)x"),
              ElementsAre("step 2s"));
}

TEST(Invariant, ThatHoldsByTimingIsNotReported) {
  EXPECT_EQ(codes(R"x(<game:invariant cond="not (In('L1') and In('R2'))"/><parallel id="P">
    <state id="L"><state id="L1"><transition game:after="1s" target="L2"/></state><state id="L2"/></state>
    <state id="R"><state id="R1"><transition game:after="2s" target="R2"/></state><state id="R2"/></state>
    </parallel>)x"),
            "");
}

TEST(Invariant, UnderScriptsIsFoundByRunning) {
  SKIP_WITHOUT_ECMASCRIPT();
  EXPECT_THAT(counterexample(broken, R"x(<game:invariant cond="!In('B')"/>
    <state id="A"><transition event="e" target="B"/></state><state id="B"/>)x",
                             scripted),
              ElementsAre("send e"));
}

TEST(Counterexamples, NameEnumsAndHandlesAndSetNothingThatIsPrivate) {
  EXPECT_THAT(
      counterexample("broken-invariant", R"x(
    <datamodel><game:enum name="Mood" values="wary calm angry"/>
      <data id="mood" game:type="Mood"/><data id="door" game:type="handle"/>
      <data id="most" expr="2" game:kind="constant"/><data id="hits" expr="0" game:kind="private"/>
      <game:event name="hit" params="how:Mood"/><game:event name="die" game:kind="private"/></datamodel>
    <game:invariant cond="not In('B')"/>
    <state id="A">
      <transition event="hit" cond="_event.data.how == Mood.calm and mood == Mood.angry and door != null"><script>hits += 1</script></transition>
      <transition cond="hits == most" target="B"/><transition event="die" target="B"/>
    </state><state id="B"/>)x"),
      ElementsAre("set mood = angry", "set door = 0", "send hit how=calm", "send hit how=calm"));
}

}  // namespace
}  // namespace strata::test
