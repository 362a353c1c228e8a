// Searches a chart's state space for dead parts, loops, deadlocks and broken invariants. It finds
// what is reachable a slice at a time, then looks for counterexamples to confirm what it suspects.
#pragma once

#include "analysis/common/findings.hpp"
#include "analysis/common/kin.hpp"
#include "analysis/common/structure.hpp"
#include "strata/analysis.hpp"

namespace strata::detail::analysis::inline search {

/// Returns whether the chart may reach a top-level final state.
bool search_chart(const Chart& chart, const Structure& structure, const Kin& kin,
                  const ValidateOptions& options, Findings& findings);

}  // namespace strata::detail::analysis::inline search
