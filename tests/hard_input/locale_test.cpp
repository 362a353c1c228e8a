// Numbers are read and written alike in a game that has set a locale with a decimal comma.
#include <gmock/gmock.h>

#include "strata/recorder.hpp"
#include "strata/save.hpp"
#include "strata/scenario.hpp"
#include "support/decimal_comma.hpp"
#include "support/fixture.hpp"
#include "support/scripts.hpp"

namespace strata::test {
namespace {

std::string chart_with_numbers(const std::string& model, const std::string& logged) {
  return scxml(R"(<datamodel><data id="x" expr="1234.5"/></datamodel>
    <state id="A">
      <onentry><send event="late" delay="1234.5s"><param name="p" expr="x / 4"/></send></onentry>
      <transition event="add"><assign location="x" expr="x + _event.data.n"/><log expr=")" +
                   logged + R"("/></transition>
      <transition game:after="1.5s" target="B"/>
    </state>
    <state id="B"><onentry><log expr="'x=' + x"/></onentry></state>)",
               "datamodel='" + model + "'");
}

/// All the text that comes of loading, running, recording and saving a chart.
std::string everything_written(const std::string& text) {
  std::string all;
  Recorder recorder([&all](std::string_view line) { return all += line, std::string(); });
  const Chart chart = value_of(load_text(text));
  Simulation simulation = value_of(Simulation::create(chart, {.scripts = script_engine()}));
  simulation.observe(recorder);
  simulation.start();
  for (const char* line : {"send add n=0.25", "step 1.25s", "expect x == 0.5", "step .25s"}) {
    all += to_string(value_of(parse_command(line))) + '\n';
    const Report& report = simulation.execute(line);
    all += to_string(report.diagnostics);
    for (const Logged& logged : report.log) all += to_json(logged.value.value()) + '\n';
    const std::string save = value_of(save_to_text(simulation.machine(), simulation.object()));
    all += save + load_from_text(simulation.machine(), simulation.object(), save).report();
  }
  return all;
}

void expect_same_with_comma(const std::string& text, const char* result) {
  const std::string plain = everything_written(text);
  EXPECT_THAT(plain, testing::HasSubstr(result));
  const DecimalComma comma;
  EXPECT_EQ(everything_written(text), plain);
}

TEST(Locale, GameExpressions) {
  expect_same_with_comma(chart_with_numbers("game", "x"), "x=1234.75");
}

TEST(Locale, Scripts) {
  SKIP_WITHOUT_ECMASCRIPT();
  expect_same_with_comma(
      chart_with_numbers("ecmascript",
                         "[x.toFixed(1), x.toPrecision(5), x.toExponential(2), parseFloat('2.5'), "
                         "+'0.5', JSON.parse('[0.125]'), x.toLocaleString()].join(' ')"),
      "1234.8 1234.8 1.23e+3 2.5 0.5 0.125 1234.75");
}

}  // namespace
}  // namespace strata::test
