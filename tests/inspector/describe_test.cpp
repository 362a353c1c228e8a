// What the page is told about a chart.
#include "inspector/describe.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

using nlohmann::json;

/// The `field` of each of the chart's states or events, by name.
json described(const Chart& chart, const char* list, const char* field) {
  const json description = json::parse(inspector::chart_json(chart));
  json by_name;
  for (const json& one : description.at(list))
    by_name[one.at("name").get<std::string>()] = one.at(field);
  return by_name;
}

TEST(WaysOut, FollowWhatEachTransitionExits) {
  const Chart chart = chart_of(R"(
    <state id="Outer">
      <transition event="internal" type="internal" target="B"/>
      <transition event="external" target="B"/>
      <transition event="targetless"/>
      <state id="A"><transition event="sibling" target="B"/></state>
      <state id="B"><transition event="away" target="Away"/></state>
    </state>
    <state id="Away"><transition event="self" target="Away"/></state>)");
  EXPECT_EQ(described(chart, "states", "waysOut"), json::parse(R"({
    "": [],
    "Outer": ["B/0", "Outer/1", "Outer/2"],
    "A": ["A/0", "Outer/0", "Outer/1"],
    "B": ["B/0", "Outer/0", "Outer/1"],
    "Away": ["Away/0"]})"));
}

TEST(WaysOut, OfAParallelStateIncludeAMoveBetweenItsRegions) {
  const Chart chart = chart_of(R"(
    <parallel id="Both">
      <state id="Left"><transition event="cross" target="Right"/></state>
      <state id="Right"/>
    </parallel>)");
  EXPECT_EQ(described(chart, "states", "waysOut").at("Both"), json::array({"Left/0"}));
}

constexpr const char* listening = R"(
  <state id="A">
    <transition event="hit"/>
    <transition event="hit.head jump.*"/>
    <transition event="*"/>
    <transition cond="false" target="A"/>
  </state>)";

TEST(Listeners, MatchPrefixesAndWildcards) {
  EXPECT_EQ(described(chart_of(listening), "events", "listeners"), json::parse(R"({
    "hit": ["A/0", "A/2"],
    "hit.head": ["A/0", "A/1", "A/2"],
    "jump": ["A/1", "A/2"]})"));
}

TEST(Listeners, AreGivenForRecordedEventsThatTheChartDoesNotMention) {
  inspector::Recording recording("test.jsonl");
  const auto add = [&](const json& line) { recording.append(line.dump() + '\n'); };
  add({{"format", "strata-recording"}, {"version", 2}});
  const json source = {{"name", "test.scxml"}, {"text", chart_of(listening).sources()[0].text}};
  const auto add_chart_and = [&](std::initializer_list<const char*> events) {
    add({{"type", "chart"}, {"sources", json::array({source})}});
    for (const char* event : events)
      add({{"type", "select"}, {"time", 0}, {"event", event}, {"candidates", json::array()}});
  };
  add_chart_and({"earlier", "hit.foot", "hitch", "jump.high"});
  add_chart_and({"later"});
  EXPECT_EQ(json::parse(inspector::listeners_json(recording, 0, 1)), json::parse(R"({
    "hit.foot": ["A/0", "A/2"],
    "hitch": ["A/2"],
    "jump.high": ["A/1", "A/2"]})"));
  EXPECT_EQ(inspector::listeners_json(recording, 1, 0), R"({"later":["A/2"]})");
  EXPECT_EQ(inspector::listeners_json(recording, 2, 0), "{}");
}

TEST(Findings, BelongToTheInnermostElementAroundThem) {
  const Chart chart = chart_of(R"(
    <state id="Outer">
      <state id="Inner"><!-- a > b </state> -->
        <transition event="go" cond="2 > 1"><log label="in transition"/></transition>
        <onexit><log label="in inner"/></onexit>
      </state>
      <state id="Empty"/>
      <onexit><log label="in outer"/></onexit>
    </state>
    <game:invariant cond="true"/>)");
  const auto finding_at = [&](std::string_view text) {
    const auto offset = static_cast<std::uint32_t>(chart.sources()[0].text.find(text));
    const Diagnostic finding = chart.diagnose({0, offset}, Severity::warning, "code", "message");
    const std::string list = inspector::findings_json(chart, {&finding, 1});
    return list.substr(list.find("warning") + 8);
  };
  const std::string transition = std::to_string(chart.state_info(2).first_transition);
  EXPECT_EQ(finding_at("in transition"), R"(,"state":2,"transition":)" + transition + "}]");
  EXPECT_EQ(finding_at("in inner"), R"(,"state":2}])");
  EXPECT_EQ(finding_at("Empty"), R"(,"state":3}])");
  EXPECT_EQ(finding_at("in outer"), R"(,"state":1}])");
  EXPECT_EQ(finding_at("game:invariant"), "}]");
}

}  // namespace
}  // namespace strata::test
