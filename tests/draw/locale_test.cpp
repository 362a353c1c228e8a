// Pictures are the same in a locale with a decimal comma.
#include <gmock/gmock.h>

#include "draw/draw.hpp"
#include "support/decimal_comma.hpp"
#include "support/fixture.hpp"
#include "support/process.hpp"

namespace strata::test {
namespace {

constexpr std::string_view timed =
    R"(<state id="A"><transition game:after="1.5s" target="B"/></state><state id="B"/>)";

TEST(Locale, OfTheProgramChangesNoPicture) {
  for (const draw::Format format : {draw::Format::svg, draw::Format::png, draw::Format::dot}) {
    const std::string plain = value_of(render(chart_of(timed), format));
    const DecimalComma comma;
    EXPECT_EQ(value_of(render(chart_of(timed), format)), plain);
  }
}

TEST(Locale, TheToolAndGraphvizIgnoreTheEnvironment) {
  const TempFolder folder;
  const std::string chart = folder.write("chart.scxml", scxml(timed));
  for (const char* command : {"run", "draw"}) {
    const auto output = [&](const std::string& locale) {
      const Environment environment("LC_ALL", locale);
      return run_strata({command, chart}, "step 1.5s\n").out;
    };
    EXPECT_THAT(output("C"), testing::HasSubstr("1.5s"));
    EXPECT_EQ(output(german), output("C"));
  }
}

}  // namespace
}  // namespace strata::test
