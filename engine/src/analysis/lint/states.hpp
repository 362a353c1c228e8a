// Finds history and parallel states that do not do what their designer expects.
#pragma once

#include "analysis/common/findings.hpp"
#include "analysis/common/structure.hpp"

namespace strata::detail::analysis::inline lint {

/// Reports unused-history, resets-regions and never-done.
void lint_states(const ChartData& chart, const Structure& structure, Findings& findings);

}  // namespace strata::detail::analysis::inline lint
