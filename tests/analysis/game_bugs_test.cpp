// Bugs that come of counters, timers, regions that wait and charts that invoke, each beside a sound
// chart that differs little.
#include "analysis/findings.hpp"

namespace strata::test {
namespace {

std::string waiting_regions(const std::string& way_out) {
  return R"x(<parallel id="P">
    <state id="Arms"><state id="Empty"><transition event="lift" target="Full"/></state>
      <state id="Full"><transition cond="In('Stand')" event="drop" target="Empty"/></state></state>
    <state id="Legs"><state id="Stand"><transition event="sit" target="Sit"/></state>
      <state id="Sit"><transition cond="In('Empty')" event="rise" target="Stand"/>)x" +
         way_out + "</state></state></parallel>";
}

TEST(Deadlock, OfRegionsThatWaitForEachOther) {
  const std::vector<Diagnostic> found = findings_of(waiting_regions(""));
  ASSERT_EQ(summary(found), "deadlock@3");
  EXPECT_THAT(found[0].scenario, testing::UnorderedElementsAre("send lift", "send sit"));
  EXPECT_EQ(codes(waiting_regions(R"(<transition game:after="5s" target="Stand"/>)")), "");
}

std::string invoking(const std::string& child, const std::string& parent) {
  return R"(<state id="A"><invoke id="job"><content><scxml>)" + child +
         "</scxml></content></invoke>" + parent + "</state>";
}

constexpr const char* slow_child =
    R"(<state id="C"><transition game:after="1s" target="D"/></state><final id="D"/>)";
constexpr const char* again = R"(<transition event="done.invoke.job" target="A"/>)";

TEST(Invoked, AChildThatCannotFinishIsNeverDone) {
  EXPECT_THAT(codes(invoking(R"(<state id="C"/>)", again)), HasSubstr("never-done@1"));
  EXPECT_EQ(codes(invoking(slow_child, again)), "");
}

TEST(Invoked, AChildThatFinishesAtOnceLoops) {
  EXPECT_EQ(codes(invoking(R"(<final id="D"/>)", again)), "eventless-loop@1");
}

TEST(Invoked, ParentAndChildThatAnswerEachOtherLoop) {
  EXPECT_THAT(codes(invoking(
                  R"(<state id="C"><onentry><send event="ping" target="#_parent"/></onentry>
      <transition event="pong" target="C"/></state>)",
                  R"(<transition event="ping"><send event="pong" target="#_job"/></transition>)")),
              HasSubstr("eventless-loop"));
}

TEST(Names, ThatMatchNothingAreFound) {
  EXPECT_THAT(codes(invoking(slow_child, R"(<transition event="done.invoke.jbo" target="A"/>)")),
              HasSubstr("unknown-invoke@1"));
  EXPECT_THAT(
      codes(invoking(slow_child,
                     R"(<transition event="e"><send event="f" target="#_jbo"/></transition>)")),
      HasSubstr("unknown-invoke@1"));
  EXPECT_THAT(codes(R"(<state id="A"><transition event="hit"><raise event="stagger"/></transition>
    <transition event="staggr" target="A"/></state>)"),
              HasSubstr("misspelt-event"));
}

TEST(Runaway, ThroughAnErrorOrAWaitOfZero) {
  EXPECT_THAT(codes(R"(<datamodel><data id="n" expr="0" game:kind="private"/></datamodel>
    <state id="A"><onentry><script>n = 1 % n</script></onentry>
    <transition event="error.execution" target="A"/></state>)"),
              HasSubstr("eventless-loop"));
  EXPECT_THAT(
      counterexample("eventless-loop", R"(<datamodel><data id="wait" expr="0.5"/></datamodel>
    <state id="A"><transition game:afterexpr="wait" target="A"/></state>)"),
      testing::Contains(HasSubstr("set wait = 0")));
}

TEST(Runaway, BehindAWindowOrTheLastValueOfAnEnum) {
  EXPECT_THAT(codes(R"(<datamodel><data id="wait" expr="0.5"/></datamodel>
    <state id="A"><transition event="hit" game:after="200ms" target="B"/><transition game:after="300ms" target="A"/></state>
    <state id="B"><transition game:afterexpr="wait" target="B"/></state>)"),
              HasSubstr("eventless-loop@3"));
  EXPECT_THAT(
      codes(
          R"(<datamodel><game:enum name="Mood" values="calm angry"/><data id="mood" expr="Mood.calm"/></datamodel>
    <state id="A"><transition cond="mood == Mood.angry" target="B"/></state>
    <state id="B"><transition cond="mood != Mood.angry" target="B"/></state>)"),
      HasSubstr("eventless-loop@3"));
}

std::string collector(const std::string& kind, const std::string& needed) {
  return R"(<datamodel><data id="keys" expr="0" )" + kind + R"(/></datamodel>
    <game:invariant cond="keys >= 0 and 3 >= keys"/>
    <state id="Hall"><transition event="pick" cond="3 > keys"><script>keys += 1</script></transition>
    <transition event="open" cond="keys >= )" +
         needed + R"(" target="Vault"/></state>
    <state id="Vault"/>)";
}

TEST(Counters, ThatOnlyTheChartWritesProveInvariantsAndPutStatesOutOfReach) {
  EXPECT_EQ(codes(collector(R"(game:kind="private")", "3")), "");
  EXPECT_THAT(codes(collector(R"(game:kind="private")", "4")), HasSubstr("unreachable-state@5"));
}

TEST(Counters, ThatTheGameMayWriteAreSaidToBeSo) {
  const std::vector<Diagnostic> found = findings_of(collector("", "3"));
  ASSERT_EQ(summary(found), "broken-invariant@2");
  EXPECT_THAT(found[0].message, HasSubstr(R"(write 'keys' (game:kind="private")"));
}

TEST(Timers, ThatCompetePutStatesOutOfReach) {
  const auto race = [](const std::string& outer) {
    return codes(R"(<state id="Cast"><transition game:after=")" + outer + R"(" target="Idle"/>
      <state id="One"><transition game:after="1s" target="Two"/></state>
      <state id="Two"><transition game:after="1s" target="Three"/></state>
      <state id="Three"/></state>
      <state id="Idle"><transition event="cast" target="Cast"/></state>)");
  };
  EXPECT_THAT(race("1.5s"), HasSubstr("unreachable-state@4"));
  EXPECT_EQ(race("2.5s"), "");
}

TEST(Invariant, OverTwelveRegionsIsBrokenInThirtySixEvents) {
  const std::string body =
      R"(<game:invariant cond="not ()" + repeated("In('D#') and ", 12) +
      R"x(true)"/><parallel id="P">)x" +
      repeated(R"x(<state id="R#"><state id="A#"><transition event="a#" target="B#"/></state>
        <state id="B#"><transition event="b#" target="C#"/><transition event="x#" target="A#"/></state>
        <state id="C#"><transition event="c#" cond="not In('B@')" target="D#"/></state>
        <state id="D#"><transition event="x#" target="A#"/></state></state>)x",
               12) +
      "</parallel>";
  EXPECT_EQ(counterexample("broken-invariant", body).size(), 36U);
}

TEST(Enums, HaveNoValuesButTheirOwn) {
  const auto neither = [](const std::string& values) {
    return codes(R"(<datamodel><game:enum name="Way" values=")" + values +
                 R"("/><game:event name="turn" params="way:Way"/></datamodel>
      <state id="A"><transition event="turn" cond="_event.data.way != Way.left and _event.data.way != Way.right"/></state>)");
  };
  EXPECT_EQ(neither("left right"), "impossible-guard@2");
  EXPECT_EQ(neither("left ahead right"), "");
  EXPECT_EQ(neither("back left right"), "");
}

}  // namespace
}  // namespace strata::test
