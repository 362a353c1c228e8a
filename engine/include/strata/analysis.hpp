// Finding a chart's bugs without running the game. Link strata::analysis.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "strata/chart.hpp"
#include "strata/diagnostic.hpp"

namespace strata {

class ScriptEngine;

struct ValidateOptions {
  /// How much work the search may do on each chart, in units of about one step of a small chart.
  /// A search that needs more says so in a note. 0 leaves only the static checks.
  std::size_t search_bound = 3'000'000;
  /// Called now and then during a long search, with the work done so far and the bound.
  std::function<void(std::size_t done, std::size_t bound)> progress;
  /// Checks the syntax of `datamodel="ecmascript"`, and runs its counterexamples.
  std::shared_ptr<const ScriptEngine> scripts;
};

/// The problems of a chart that loaded and of the charts that it invokes, in order of place. The
/// warnings that loading gave are not repeated. docs/diagnostics.md describes each code.
std::vector<Diagnostic> validate(const Chart& chart, const ValidateOptions& options = {});

}  // namespace strata
