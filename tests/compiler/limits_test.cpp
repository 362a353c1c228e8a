// Charts up to a limit load, and one past it is refused by name.
#include <random>

#include "compiler/loading.hpp"
#include "support/files.hpp"

namespace strata::test {
namespace {

void expect_limit(const std::string& text, std::size_t limit, const LoadOptions& options = {}) {
  const Result<Chart> chart = load_text(text, "chart.scxml", options);
  EXPECT_FALSE(chart);
  ASSERT_THAT(codes(chart), ElementsAre("limit-exceeded"));
  EXPECT_THAT(chart.report(), HasSubstr("more than " + std::to_string(limit) + ' '));
}

std::string guarded(const std::string& cond) {
  return document("<state><transition cond='" + cond + "'/></state>");
}

TEST(LoadLimits, Nesting) {
  const auto nested = [](std::size_t depth) {
    return document(repeat("<state>", depth - 1) + repeat("</state>", depth - 1));
  };
  EXPECT_EQ(clean(nested(limits::nesting)).state_count(), limits::nesting);
  expect_limit(nested(limits::nesting + 1), limits::nesting);
  expect_limit(nested(100'000), limits::nesting);
}

TEST(LoadLimits, ExpressionDepth) {
  const std::size_t most = limits::expression_depth;
  clean(guarded(repeat("(", most) + "true" + repeat(")", most)));
  clean(guarded("1" + repeat(" + 1 * 2", 2000) + " > 0" + repeat(" or true", 2000)));
  clean(guarded(repeat("false ? true : ", 2000) + "true"));
  for (const char* opening : {"(", "!", "- ", "Math.abs(", "true ? "})
    expect_limit(guarded(repeat(opening, 20'000)), most);
  expect_limit(guarded("1" + repeat(" - 1", most) + " > 0"), most);
  expect_limit(guarded(repeat("(", 20) + "1" + repeat(repeat(" - 1", 20) + ")", 20) + " > 0"),
               most);
}

TEST(LoadLimits, Sizes) {
  expect_limit(std::string(limits::source_bytes + 1, ' '), limits::source_bytes);
  expect_limit(document("<state id='" + std::string(limits::name_bytes + 1, 'a') + "'/>"),
               limits::name_bytes);
  expect_limit(guarded("\"\" == \"" + std::string(limits::string_bytes + 1, 'a') + '"'),
               limits::string_bytes);
  expect_limit(std::string(limits::xml_nodes + 1, '<'), limits::xml_nodes);
  expect_limit(repeat("= \n'", limits::xml_nodes + 1), limits::xml_nodes);
  expect_limit(std::string(limits::source_lines + 1, '\n'), limits::source_lines);
  expect_limit(document("<state><transition event='a" + repeat(".a", limits::event_name_dots + 1) +
                        "'/></state>"),
               limits::event_name_dots);
}

TEST(LoadLimits, Includes) {
  // File "x" includes "xx" so many times, and so on until the name has `depth` letters.
  const auto files = [](std::size_t depth, std::size_t times) {
    return LoadOptions{[=](std::string_view name, std::string_view /*from*/) {
      const std::string include =
          "<include xmlns='http://www.w3.org/2001/XInclude' href='x" + std::string(name) + "'/>";
      return Asset{.bytes = "<m xmlns='urn:m'>" + repeat(include, name.size() < depth ? times : 0) +
                            "</m>"};
    }};
  };
  const std::string root = document("<state/><xi:include href='x'/>");
  clean(root, files(limits::include_depth, 1));
  expect_limit(root, limits::include_depth, files(limits::include_depth + 1, 1));
  expect_limit(root, limits::source_bytes, files(limits::include_depth, 10));
}

TEST(LoadLimits, Histories) {
  const std::string level = "<state><history type='deep' game:ignore='history-without-default'/>";
  expect_limit(document(repeat(level, 250) + "<parallel>" + repeat("<state/>", 8000) +
                        "</parallel>" + repeat("</state>", 250)),
               limits::configuration_entries);

  std::string chain = "<state id='h0'/>";
  for (std::size_t link = 0; link <= limits::history_chain; ++link)
    chain += "<history id='h" + std::to_string(link + 1) + "'><transition target='h" +
             std::to_string(link) + "'/></history>";
  expect_limit(document("<state>" + chain + "</state>"), limits::history_chain);
}

TEST(LoadLimits, FiftyThousandStatesLoad) {
  std::string body;
  for (int region = 0; region < 200; ++region)
    body += "<state>" + repeat("<state/>", 250) + "</state>";
  EXPECT_EQ(clean(document("<parallel>" + body + "</parallel>")).state_count(), 50'202U);
}

TEST(LoadLimits, ErrorsEndSomewhere) {
  const auto chart = load_text(document("<state><transition target='" +
                                        repeat("Z ", 2 * limits::diagnostics) + "'/></state>"));
  ASSERT_EQ(chart.diagnostics().size(), limits::diagnostics + 1);
  EXPECT_EQ(chart.diagnostics().back().code, "limit-exceeded");
}

TEST(DamagedCharts, LoadOrSayWhyNot) {
  const std::string whole = file_contents(STRATA_SOURCE_DIR "/tests/compiler/reference.scxml");
  std::mt19937 random(1);
  const auto line_start = [&] { return whole.rfind('\n', random() % whole.size()) + 1; };
  for (int round = 0; round < 200; ++round) {
    std::string text = whole;
    const std::size_t from = line_start();
    if (round % 2 == 0)
      text.insert(line_start(), whole.substr(from, whole.find('\n', from) - from));
    else
      text.erase(random() % text.size(), 1 + random() % 4);
    const Result<Chart> chart = load_text(text);
    EXPECT_NE(static_cast<bool>(chart), has_errors(chart.diagnostics())) << text;
    for (const Diagnostic& diagnostic : chart.diagnostics()) EXPECT_GT(diagnostic.line, 0U) << text;
  }
}

}  // namespace
}  // namespace strata::test
