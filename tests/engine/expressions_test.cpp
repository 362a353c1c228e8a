// `game` expressions mean what they mean in JavaScript.
#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <utility>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* operands_chart = R"(
  <datamodel>
    <data id="seven" expr="7"/><data id="two" expr="2"/><data id="zero" expr="0"/>
    <data id="half" expr="0.5"/><data id="word" expr="'ab'"/>
    <data id="yes" expr="true"/><data id="no" expr="false"/>
    <game:function name="noisy" params="answer:bool" returns="bool"/>
  </datamodel>
  <state id="A"/><state id="B"/>)";

class Expressions : public testing::Test {
 protected:
  Expressions() {
    rig.bind.function("noisy", [](Actor& actor, bool answer) {
      actor.trace.add(answer ? "T" : "F");
      return answer;
    });
    rig.start();
  }

  /// The calls that the expression made, then its value.
  std::string value(std::string_view text) {
    const auto result =
        rig.machine().evaluate(rig.actor, value_of(compile_expression(rig.chart, text)));
    if (result) rig.actor.trace.add(to_string(*result));
    return rig.actor.trace.take();
  }

  void expect_all(std::initializer_list<std::pair<const char*, const char*>> cases) {
    for (const auto& [text, expected] : cases) EXPECT_EQ(value(text), expected) << text;
  }

  Rig rig{operands_chart};
};

TEST_F(Expressions, Arithmetic) {
  expect_all({{"1 / 2", "0.5"},
              {"seven / two", "3.5"},
              {"1 + two * 3", "7"},
              {"(1 + two) * 3", "9"},
              {"seven - two - 1", "4"},
              {"seven / two / two", "1.75"},
              {"- -seven", "7"},
              {"seven % two", "1"},
              {"-seven % two", "-1"},
              {"seven % -two", "1"},
              {"5.5 % two", "1.5"},
              {"0.1 + 0.2", "0.30000000000000004"},
              {"half + 0.1 + 0.2", "0.8"},
              {"1e3 + .5", "1000.5"},
              {"2147483647 + seven", "2147483654"},
              {"9007199254740992 + (seven - 6)", "9007199254740993"}});
}

TEST_F(Expressions, DivisionByZeroIsDefined) {
  expect_all({{"seven / zero", "Infinity"},
              {"-seven / zero", "-Infinity"},
              {"zero / zero", "NaN"},
              {"seven % zero", "NaN"},
              {"1 / -zero", "-Infinity"},
              {"1e308 * seven", "Infinity"}});
}

TEST_F(Expressions, Comparisons) {
  expect_all({{"two == 2.0", "true"},
              {"two === 2", "true"},
              {"two !== 2", "false"},
              {"two <= 2", "true"},
              {"two < 2", "false"},
              {"3 > two", "true"},
              {"half >= 1", "false"},
              {"two < 2.5", "true"},
              {"yes != no", "true"},
              {"two < seven == yes", "true"},
              {"word == 'ab'", "true"},
              {"word < 'b'", "true"},
              {"word < 'B'", "false"},
              {"'10' < '9'", "true"},
              {"zero == -zero", "true"}});
}

TEST_F(Expressions, NaNComparesFalse) {
  expect_all({{"zero / zero == zero / zero", "false"},
              {"zero / zero != zero / zero", "true"},
              {"zero / zero < 1", "false"},
              {"zero / zero >= 1", "false"},
              {"!(zero / zero < 1)", "true"}});
}

TEST_F(Expressions, Logic) {
  expect_all({{"yes || no && no", "true"},
              {"!yes || yes", "true"},
              {"not no and (no or yes)", "true"},
              {"no ? 1 : yes ? 2 : 3", "2"},
              {"yes ? word : 'x'", "ab"},
              {"no ? 1 : half", "0.5"},
              {"In('A') && !In('B')", "true"}});
}

TEST_F(Expressions, OperandsRunLeftToRightAndOnlyWhenNeeded) {
  expect_all({{"noisy(no) && noisy(yes)", "F false"},
              {"noisy(yes) || noisy(no)", "T true"},
              {"noisy(yes) && noisy(no) || noisy(yes)", "T F T true"},
              {"noisy(yes) && false", "T false"},
              {"noisy(no) == noisy(yes)", "F T false"},
              {"yes ? noisy(no) : noisy(yes)", "F false"}});
}

TEST_F(Expressions, Strings) {
  expect_all({{"word + two + 1", "ab21"},
              {"two + 1 + word", "3ab"},
              {"word + yes", "abtrue"},
              {"word + (word + half) + word", "abab0.5ab"},
              {"'' + two / 2", "1"},
              {"'' + 1e21", "1e+21"},
              {"'' + 1e-7", "1e-7"},
              {"'' + -zero", "0"},
              {R"("it's" + '\'\u00e9')", "it's'é"},
              {"word + 'c' == 'a' + 'bc'", "true"}});
}

TEST_F(Expressions, Math) {
  expect_all({{"Math.abs(-seven)", "7"},
              {"Math.floor(-half)", "-1"},
              {"Math.floor(seven / two)", "3"},
              {"Math.sqrt(two)", "1.4142135623730951"},
              {"Math.sqrt(-two)", "NaN"},
              {"Math.sign(-half)", "-1"},
              {"Math.sign(zero)", "0"},
              {"Math.sign(zero / zero)", "NaN"},
              {"Math.min(seven, half, two)", "0.5"},
              {"Math.max(seven, half, two)", "7"},
              {"Math.max(1, zero / zero)", "NaN"},
              {"Math.min(zero / zero, 1)", "NaN"},
              {"1 / Math.min(0.0, -0.0)", "-Infinity"},
              {"1 / Math.max(-0.0, 0.0)", "Infinity"}});
}

TEST_F(Expressions, OneThatFailsIsLoggedAndHasNoValue) {
  EXPECT_THAT(value("_event.data.absent > 1"), StartsWith("!"));
  EXPECT_THAT(rig.log.text(), HasSubstr("absent"));
}

TEST_F(Expressions, OneCompiledForAnotherChartIsRefused) {
  const Chart other = chart_of(R"(<datamodel><data id="hp" expr="1"/></datamodel><state id="A"/>)");
  EXPECT_FALSE(rig.machine().evaluate(rig.actor, value_of(compile_expression(other, "hp"))));
  EXPECT_EQ(rig.actor.trace.take(), "!misuse");
}

TEST_F(Expressions, RoundingClampingAndLengths) {
  expect_all({{"Math.round(2 + half)", "3"},
              {"Math.round(-2 - half)", "-2"},
              {"Math.round(0.49999999999999994 + zero)", "0"},
              {"Math.round(4503599627370497.0 + zero)", "4503599627370497"},
              {"Math.ceil(half)", "1"},
              {"1 / Math.ceil(-half)", "Infinity"},
              {"Math.trunc(-seven / two)", "-3"},
              {"Math.round(9007199254740993 + zero)", "9007199254740993"},
              {"Math.clamp(seven, zero, two) % 2", "0"},
              {"Math.clamp(-seven, half, two)", "0.5"},
              {"Math.clamp(half, zero, two)", "0.5"},
              {"Math.clamp(zero / zero, zero, two)", "NaN"},
              {"Math.hypot(-seven)", "7"},
              {"Math.hypot(two, 3, 6)", "7"}});
}

}  // namespace
}  // namespace strata::test
