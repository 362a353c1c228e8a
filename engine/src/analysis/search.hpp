// The search of a chart's state space.
#pragma once

#include "analysis/findings.hpp"
#include "analysis/structure.hpp"
#include "strata/analysis.hpp"

namespace strata::detail::analysis {

/// Surveys the chart a slice at a time, then hunts for the loops and broken invariants that the
/// surveys suspect. `is_inline` is for a child that has no file for a scenario to run.
void search(const Chart& chart, bool is_inline, const Structure& structure,
            const ValidateOptions& options, Findings& findings);

}  // namespace strata::detail::analysis
