// Numbers are read and written alike in a game that has set a locale with a decimal comma.
#include <gmock/gmock.h>

#include <clocale>
#include <locale>

#include "draw/draw.hpp"
#include "strata/ecmascript.hpp"
#include "strata/recorder.hpp"
#include "strata/save.hpp"
#include "strata/scenario.hpp"
#include "support/fixture.hpp"
#include "support/process.hpp"

namespace strata::test {
namespace {

constexpr const char* german = "de_DE.UTF-8";

/// Always for C++ streams, and for C's functions too where the system has a German locale.
class DecimalComma {
 public:
  DecimalComma() {
    std::locale::global(std::locale(std::locale::classic(), new Punctuation));
    std::setlocale(LC_ALL, german);
  }
  DecimalComma(const DecimalComma&) = delete;
  DecimalComma& operator=(const DecimalComma&) = delete;
  ~DecimalComma() { std::locale::global(std::locale::classic()); }

 private:
  struct Punctuation : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
};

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

/// All the text that comes of loading, running, recording, saving and drawing a chart.
std::string everything_written(const std::string& text) {
  std::string all;
  Recorder recorder([&all](std::string_view line) { return all += line, std::string(); });
  const Chart chart = value_of(load_text(text));
  Simulation simulation = value_of(Simulation::create(chart, {.scripts = ecmascript()}));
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
  for (const draw::Format format : {draw::Format::svg, draw::Format::png, draw::Format::dot})
    all += value_of(draw::render(chart, format));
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
  expect_same_with_comma(
      chart_with_numbers("ecmascript",
                         "[x.toFixed(1), x.toPrecision(5), x.toExponential(2), parseFloat('2.5'), "
                         "+'0.5', JSON.parse('[0.125]'), x.toLocaleString()].join(' ')"),
      "1234.8 1234.8 1.23e+3 2.5 0.5 0.125 1234.75");
}

TEST(Locale, TheToolAndGraphvizIgnoreTheEnvironment) {
  const TempFolder folder;
  const std::string chart = folder.write("chart.scxml", chart_with_numbers("game", "x"));
  for (const char* command : {"run", "draw"}) {
    const auto output = [&](const std::string& locale) {
      return run_program({"env", "LC_ALL=" + locale, STRATA_CLI, command, chart},
                         "send add n=0.25\nstep 1.5s\n")
          .out;
    };
    EXPECT_THAT(output("C"), testing::HasSubstr("1.5s"));
    EXPECT_EQ(output(german), output("C"));
  }
}

}  // namespace
}  // namespace strata::test
