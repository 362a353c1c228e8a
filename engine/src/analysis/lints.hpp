// Checks that need no search. Each takes time in proportion to the chart.
#pragma once

#include "analysis/findings.hpp"
#include "analysis/structure.hpp"

namespace strata::detail::analysis {

/// impossible-guard, shadowed-transition
void lint_guards(const ChartData& chart, const Structure& structure, Findings& findings);
/// uncancelled-send
void lint_sends(const ChartData& chart, const Structure& structure, Findings& findings);
/// unused-history, resets-regions, never-done
void lint_states(const ChartData& chart, const Structure& structure, Findings& findings);

}  // namespace strata::detail::analysis
