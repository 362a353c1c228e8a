// Runs every check on a chart and on those that it invokes.
#include "strata/analysis.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "analysis/lint/guards.hpp"
#include "analysis/lint/names.hpp"
#include "analysis/lint/sends.hpp"
#include "analysis/lint/states.hpp"
#include "analysis/search/search.hpp"
#include "program/script.hpp"

namespace strata {
namespace {

using detail::ChartData;
using namespace detail::analysis;

/// Returns whether the chart may finish.
bool check(const Chart& chart, const Kin& kin, const ValidateOptions& options,
           std::vector<Diagnostic>& diagnostics) {
  const ChartData& data = detail::data_of(chart);
  if (options.scripts && data.model == DataModel::ecmascript)
    options.scripts->compile(data, {}, diagnostics);

  const Structure structure(data);
  Findings findings(data, diagnostics);
  lint_guards(data, structure, findings);
  lint_sends(data, structure, findings);
  lint_states(data, structure, findings);
  lint_names(data, kin, findings);
  return options.search_bound > 0 ? search_chart(chart, structure, kin, options, findings)
                                  : structure.can_be_final(0);
}

}  // namespace

std::vector<Diagnostic> validate(const Chart& chart, const ValidateOptions& options) {
  std::vector<Diagnostic> diagnostics;
  if (detail::data_of(chart).is_outline) return diagnostics;
  std::vector<Chart> charts = chart.family();
  std::map<const ChartData*, std::set<std::string_view>> passed;
  for (const Chart& parent : charts)
    for (const detail::Invoke& invoke : detail::data_of(parent).invokes) {
      std::set<std::string_view>& names = passed[invoke.chart];
      for (const detail::PassedValue& argument : invoke.data.arguments) names.insert(argument.name);
    }

  // Children come first, so that their parents know which of them can finish.
  for (Kin kin; !charts.empty(); charts.pop_back()) {
    const ChartData* const data = &detail::data_of(charts.back());
    kin.is_invoked = passed.contains(data);
    kin.passed = passed[data];
    const std::size_t before = diagnostics.size();
    if (!check(charts.back(), kin, options, diagnostics)) kin.endless.insert(data);
    for (const Diagnostic& found : std::span(diagnostics).subspan(before))
      kin.has_looping_child |= found.code == "eventless-loop";
  }

  // A file that is included twice gives its problems twice.
  const std::string& root = chart.sources()[0].name;
  const auto key = [&](const Diagnostic& found) {
    return std::tuple_cat(
        std::tuple(found.file != root),
        std::tie(found.file, found.line, found.column, found.code, found.message));
  };
  std::sort(diagnostics.begin(), diagnostics.end(),
            [&](const Diagnostic& one, const Diagnostic& other) { return key(one) < key(other); });
  const auto same = [&](const Diagnostic& one, const Diagnostic& other) {
    return key(one) == key(other);
  };
  diagnostics.erase(std::unique(diagnostics.begin(), diagnostics.end(), same), diagnostics.end());
  // What the search is blind to in one chart of a file, it is blind to in the others.
  std::set<std::pair<std::string, std::string>> said;
  std::erase_if(diagnostics, [&](const Diagnostic& found) {
    return found.severity == Severity::note && !said.emplace(found.file, found.message).second;
  });
  return diagnostics;
}

}  // namespace strata
