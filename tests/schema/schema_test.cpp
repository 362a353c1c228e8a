#include <gmock/gmock.h>

#include "support/fixture.hpp"
#include "support/process.hpp"

namespace strata::test {
namespace {

using testing::HasSubstr;

Finished lint(std::vector<std::string> files, const std::string& schema,
              std::string_view input = {}) {
  files.insert(files.begin(),
               {XMLLINT, "--noout", "--nonet", "--schema", STRATA_SOURCE_DIR "/schema/" + schema});
  return run_program(files, input);
}

/// What xmllint holds against the chart; empty when it is valid.
std::string complaints(const std::string& chart, const std::string& schema = "strata.xsd") {
  const Finished result = lint({"-"}, schema, chart);
  return result.status == 0 ? "" : result.err;
}

std::vector<std::string> charts_below(const std::string& folder) {
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
    if (entry.path().extension() == ".scxml") files.push_back(entry.path().string());
  return files;
}

TEST(Schema, AcceptsEveryChartOfTheProject) {
  const std::vector<std::string> charts = charts_below(STRATA_SOURCE_DIR "/charts");
  ASSERT_FALSE(charts.empty());
  for (const char* schema : {"strata.xsd", "strata-open.xsd"}) {
    const Finished result = lint(charts, schema);
    EXPECT_EQ(result.status, 0) << result.err;
  }
}

TEST(Schema, TheOpenOneAcceptsTheConformanceCharts) {
  if (!std::filesystem::exists(STRATA_SHARED_DIR "/w3c")) GTEST_SKIP();
  const Finished result = lint(charts_below(STRATA_SHARED_DIR "/w3c"), "strata-open.xsd");
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST(Schema, AcceptsEveryExtension) {
  EXPECT_EQ(complaints(scxml(R"xml(
    <datamodel>
      <game:enum name="Mood" values="calm angry"/>
      <data id="mood" game:type="Mood" game:kind="private"/>
      <game:event name="seen" params="who:handle, at:vec2" game:kind="private"/>
      <data id="velocity.y" game:type="float" expr="0"/>
      <game:event name="hit" params="damage:int, source : string" buffer=".5 S"/>
      <game:function name="near" params="range:float" returns="bool" game:ignore="a b"/>
    </datamodel>
    <game:invariant cond="true"/>
    <state id="Größe" game:behaviour="Grow" game:ignore="dead-end">
      <game:modify location="velocity.y" scale="2" add="1"/>
      <game:modify location="velocity.y" set="0"/>
      <transition game:after="200ms" game:cooldown="1.5s" game:consume="true"/>
      <transition game:afterexpr="1 / 2" game:cooldownexpr="2 * 3"/>
      <transition game:every="250ms"/>
      <transition game:everyexpr="1 / 4" game:weight="2 + 1"/>
      <include xmlns="http://www.w3.org/2001/XInclude" href="more.xml"/>
      <history game:timers="resume"><transition target="A"/></history>
      <game:use src="attack.scxml"><param name="windup" expr="1"/></game:use>
      <onentry><send event="hit" game:to="door"/></onentry>
    </state>)xml")),
            "");
}

TEST(Schema, RejectsBrokenChartsAndNamesTheFault) {
  const std::vector<std::pair<std::string, std::string>> samples{
      {"<stat id='A'/>", "stat'"},
      {"<state id='A'/><state><final id='A'/></state>", "Duplicate"},
      {"<state id='Two words'/>", "Two words"},
      {"<state><transition traget='A'/></state>", "traget"},
      {"<state><transition type='local'/></state>", "local"},
      {"<state><transition game:after='200'/></state>", "'200'"},
      {"<state><transition game:cooldwn='1s'/></state>", "cooldwn"},
      {"<state><transition game:consume='yes'/></state>", "yes"},
      {"<state game:after='1s'/>", "after"},
      {"<state><game:modify scale='2'/></state>", "location"},
      {"<state><game:invariant cond='true'/></state>", "invariant"},
      {"<state><raise event='e'/></state>", "raise"},
      {"<state><onentry><send event='e' delay='soon'/></onentry></state>", "soon"},
      {"<state><history/></state>", "Missing child"},
      {"<final><transition/></final>", "transition"},
      {"<parallel initial='A'/>", "initial"},
      {"<datamodel><data id='x' game:kind='public'/></datamodel>", "public"},
      {"<datamodel><game:event name='e' params='damage'/></datamodel>", "damage"},
      {"<datamodel><game:function returns='bool'/></datamodel>", "name"},
  };
  for (const auto& [body, fault] : samples)
    EXPECT_THAT(complaints(scxml(body)), HasSubstr(fault)) << body;
}

TEST(Schema, OnlyTheOpenOneAdmitsOtherNamespaces) {
  const std::string chart =
      scxml("<state e:x='1'><e:note/><onentry><e:play/></onentry></state>", "xmlns:e='urn:editor'");
  EXPECT_THAT(complaints(chart), HasSubstr("urn:editor"));
  EXPECT_EQ(complaints(chart, "strata-open.xsd"), "");
  EXPECT_THAT(complaints(scxml("<state><transition game:after='x'/></state>"), "strata-open.xsd"),
              HasSubstr("'x'"));
}

TEST(Schema, ExplainsEveryElementAndAttribute) {
  const std::string unexplained =
      "count(//*[local-name()='element' or local-name()='attribute'][@name]"
      "[not(*[local-name()='annotation'])])";
  for (const auto& part : std::filesystem::directory_iterator(STRATA_SOURCE_DIR "/schema/parts"))
    EXPECT_THAT(run_program({XMLLINT, "--xpath", unexplained, part.path().string()}).out,
                testing::StartsWith("0"))
        << part;
}

}  // namespace
}  // namespace strata::test
