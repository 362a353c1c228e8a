// The tool on charts and scenarios as editors save them and as people type them.
#include <gmock/gmock.h>

#include "support/fixture.hpp"
#include "support/process.hpp"

namespace strata::test {
namespace {

const std::string clean_chart = R"xml(<scxml xmlns="http://www.w3.org/2005/07/scxml"
 xmlns:game="urn:strata:game" version="1.0" initial="Öde">
<datamodel>
<data id="größe" expr="1.5"/>
<game:event name="öffne" params="kraft:float wer:string"/>
<game:function name="frei" returns="bool"/>
</datamodel>
<state id="Öde">
<transition event="öffne" cond="frei()" target = "開いた" > <script> größe +=
    _event.data.kraft;  // zäh
größe *= 2
</script>
<log label="wer" expr="_event.data.wer"/>
</transition>
</state>
<state id="開いた">
<transition game:after="0.25s" target="Öde"/>
</state>
</scxml>
)xml";

const std::string clean_scenario = R"(chart tür ä.scxml
set frei() = true
send öffne kraft=0.75 wer=Zoë
active 開いた
save stände/spiel €.json
step 0.25s # zu
active Öde
load stände/spiel €.json
expect größe == 4.5 && In('開いた')
)";

std::string with(std::string text, std::string_view old, std::string_view fresh) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += fresh.size())
    text.replace(at, old.size(), fresh);
  return text;
}

/// For text of the basic multilingual plane.
std::string utf16(std::string_view text) {
  std::string bytes = "\xFF\xFE";
  for (std::size_t at = 0; at < text.size();) {
    unsigned code = static_cast<unsigned char>(text[at++]);
    const int more = code < 0x80 ? 0 : code < 0xE0 ? 1 : 2;
    if (more > 0) code &= 0x3FU >> more;
    for (int byte = 0; byte < more; ++byte)
      code = code << 6 | (static_cast<unsigned char>(text[at++]) & 0x3FU);
    bytes += {static_cast<char>(code & 0xFFU), static_cast<char>(code >> 8)};
  }
  return bytes;
}

std::vector<std::string> ways_to_save(const std::string& text) {
  return {"\xEF\xBB\xBF" + text,         with(text, "\n", "\r\n"),
          with(text, "\n", "\r"),        "\n\n" + with(text, "\n", "\n\n \n"),
          with(text, "\n", " \t\n\t  "), text.substr(0, text.size() - 1)};
}

class AsSaved : public testing::Test {
 protected:
  Finished run(const std::string& chart, const std::string& scenario) const {
    folder_.write("Größe/stände/.keep", "");
    return run_strata({"run", folder_.write("Größe/tür ä.scxml", chart), "--format", "json",
                       "--scenario", folder_.write("Größe/前.scenario", scenario)});
  }

  void expect_same(const std::string& chart, const std::string& scenario) const {
    const Finished other = run(chart, scenario);
    EXPECT_EQ(other.err, "") << chart << scenario;
    EXPECT_EQ(other.out, clean_.out);
  }

  TempFolder folder_;
  Finished clean_ = run(clean_chart, clean_scenario);
};

TEST_F(AsSaved, NamesAndPathsNeedNotBeAscii) {
  EXPECT_EQ(clean_.status, 0) << clean_.err;
  EXPECT_THAT(
      clean_.out,
      testing::HasSubstr(R"("changes":["-Öde","+開いた"],"log":[{"label":"wer","value":"Zoë"}])"));
  EXPECT_EQ(run_strata({"test", folder_.path("Größe")}).status, 0);
}

TEST_F(AsSaved, ChartsGiveTheSameRun) {
  for (const std::string& chart : ways_to_save(clean_chart)) expect_same(chart, clean_scenario);
  expect_same(utf16(with(clean_chart, "\n", "\r\n")), clean_scenario);
  expect_same(with(clean_chart, "\" ", "\"\t"), clean_scenario);
  for (const char* name :
       {" id", " name", "event", "target", "initial", "returns", "after", "params"})
    expect_same(with(clean_chart, name + std::string("=\""), name + std::string(" = \" ")),
                clean_scenario);
}

TEST_F(AsSaved, ScenariosGiveTheSameRun) {
  for (const std::string& scenario : ways_to_save(clean_scenario))
    expect_same(clean_chart, scenario);
  expect_same(clean_chart, utf16(with(clean_scenario, "\n", "\r\n")));
  expect_same(clean_chart, with(with(clean_scenario, "e ", "e\t"), "t=", "t = "));
}

TEST_F(AsSaved, WhatCannotBeReadNamesItsCause) {
  using testing::HasSubstr;
  EXPECT_THAT(run(with(clean_chart, "1.5", "1,5"), "").err, HasSubstr("point"));
  EXPECT_THAT(run(with(clean_chart, "0.25", "0,25"), "").err, HasSubstr("did you mean '0.25s'"));
  EXPECT_THAT(run(clean_chart, "send öffne kraft=0,75").err, HasSubstr("did you mean '0.75'"));
  EXPECT_THAT(run(clean_chart, "step 0,25s").err, HasSubstr("did you mean '0.25s'"));
  EXPECT_THAT(run(clean_chart, "expect größe == 1,5").err, HasSubstr("point"));
}

TEST_F(AsSaved, ANameInTheWrongCaseGetsASuggestion) {
  const auto expect_suggestion = [](const Finished& mistaken, const std::string& name) {
    EXPECT_NE(mistaken.status, 0) << name;
    EXPECT_THAT(mistaken.err, testing::ContainsRegex("did you mean ." + name));
  };
  const auto in_chart = [&](const char* old, const char* fresh, const char* name) {
    expect_suggestion(run(with(clean_chart, old, fresh), clean_scenario), name);
  };
  const auto in_scenario = [&](const char* name, const char* fresh) {
    expect_suggestion(run(clean_chart, with(clean_scenario, name, fresh)), name);
  };
  in_chart("target=\"Öde", "target=\"öDE", "Öde");
  in_chart("event=\"öffne", "event=\"ÖFFNE", "öffne");
  in_chart("größe *", "GRÖßE *", "größe");
  in_chart("frei()", "FREI()", "frei");
  in_chart("data.kraft", "data.Kraft", "kraft");
  in_chart("<log", "<LOG", "log");
  in_scenario("Öde", "öDE");
  in_scenario("öffne", "ÖFFNE");
  in_scenario("größe", "GRÖßE");
  in_scenario("frei", "FREI");
  in_scenario("kraft", "KRAFT");
  in_scenario("step", "STEP");
}

TEST(Suggestions, IgnoreCaseInOtherAlphabetsAndInLongNames) {
  const std::string long_name(100, 'a');
  const std::vector<std::string_view> names{"прыжок", "ёж", "βημα", "łódź", long_name};
  const std::vector<std::string> shouted{"ПРЫЖОК", "ЁЖ", "ΒΗΜΑ", "ŁÓDŹ", std::string(100, 'A')};
  for (std::size_t at = 0; at < names.size(); ++at)
    EXPECT_EQ(did_you_mean(shouted[at], names), "; did you mean '" + std::string(names[at]) + "'?");
}

}  // namespace
}  // namespace strata::test
