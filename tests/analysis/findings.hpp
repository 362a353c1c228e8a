// Validates snippets, and builds large charts out of a pattern.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

#include "strata/analysis.hpp"
#include "strata/scenario.hpp"
#include "support/fixture.hpp"
#include "support/scripts.hpp"

namespace strata::test {

using testing::ElementsAre;
using testing::HasSubstr;

inline constexpr std::string_view scripted = R"(datamodel="ecmascript")";

inline std::vector<Diagnostic> findings_of(std::string_view body,
                                           std::string_view attributes = {}) {
  return validate(chart_of(body, attributes), {.scripts = script_engine()});
}

/// Each finding as "code@line". The first line of a raw string that starts with a newline is 2.
inline std::string summary(const std::vector<Diagnostic>& findings) {
  Trace trace;
  for (const Diagnostic& found : findings) trace.add(found.code + '@' + std::to_string(found.line));
  return trace.take();
}

inline std::string codes(std::string_view body, std::string_view attributes = {}) {
  return summary(findings_of(body, attributes));
}

/// The worst that happens when the lines are run.
inline Ending replay(const Chart& chart, const std::vector<std::string>& lines) {
  Simulation simulation = value_of(Simulation::create(chart, {.scripts = script_engine()}));
  Ending worst = simulation.start().ending;
  for (const std::string& line : lines)
    if (worst == Ending::ok) worst = simulation.execute(line).ending;
  return worst;
}

/// The scenario of the chart's only error. That of an invariant is replayed from its text too; a
/// loop takes too long for that in every test.
inline std::vector<std::string> counterexample(std::string_view code, std::string_view body,
                                               std::string_view attributes = {}) {
  const Chart chart = chart_of(body, attributes);
  std::vector<Diagnostic> errors = validate(chart, {.scripts = script_engine()});
  const std::string all = to_string(errors);
  std::erase_if(errors, [](const Diagnostic& found) { return found.severity != Severity::error; });
  if (errors.size() != 1 || errors[0].code != code) return {"unexpected findings: " + all};
  if (code == "broken-invariant") {
    EXPECT_EQ(replay(chart, errors[0].scenario), Ending::invariant);
  }
  return errors[0].scenario;
}

/// `count` copies of a pattern, with "#" as the number of each and "@" as the number of the next.
inline std::string repeated(std::string_view pattern, int count) {
  std::string text;
  for (int number = 0; number < count; ++number)
    for (const char letter : pattern)
      text += letter == '#'   ? std::to_string(number)
              : letter == '@' ? std::to_string((number + 1) % count)
                              : std::string(1, letter);
  return text;
}

}  // namespace strata::test
