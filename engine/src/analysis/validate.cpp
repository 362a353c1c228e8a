// Runs every check on a chart and on those that it invokes.
#include "strata/analysis.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "analysis/lint/guards.hpp"
#include "analysis/lint/sends.hpp"
#include "analysis/lint/states.hpp"
#include "analysis/search/search.hpp"
#include "program/script.hpp"

namespace strata {
namespace {

void check(const Chart& chart, const ValidateOptions& options,
           std::vector<Diagnostic>& diagnostics) {
  using namespace detail::analysis;
  const detail::ChartData& data = detail::data_of(chart);
  if (options.scripts && data.model == DataModel::ecmascript)
    options.scripts->compile(data, {}, diagnostics);

  const Structure structure(data);
  Findings findings(data, diagnostics);
  lint_guards(data, structure, findings);
  lint_sends(data, structure, findings);
  lint_states(data, structure, findings);
  if (options.search_bound > 0) search_chart(chart, structure, options, findings);
}

}  // namespace

std::vector<Diagnostic> validate(const Chart& chart, const ValidateOptions& options) {
  std::vector<Diagnostic> diagnostics;
  check(chart, options, diagnostics);
  std::set<const detail::ChartData*> seen{&detail::data_of(chart)};
  for (std::vector<Chart> parents{chart}; !parents.empty();) {
    const Chart parent = parents.back();
    parents.pop_back();
    for (const Chart& child : parent.children()) {
      if (!seen.insert(&detail::data_of(child)).second) continue;
      check(child, options, diagnostics);
      parents.push_back(child);
    }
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
  return diagnostics;
}

}  // namespace strata
