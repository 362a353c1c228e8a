// Searches a chart's state space for dead parts, endless loops and broken invariants. It finds what
// is reachable a slice at a time, then looks for counterexamples to confirm what it suspects.
#pragma once

#include "analysis/common/findings.hpp"
#include "analysis/common/structure.hpp"
#include "strata/analysis.hpp"

namespace strata::detail::analysis::inline search {

/// `is_inline` is for a child chart that has no file for a scenario to run.
void search_chart(const Chart& chart, bool is_inline, const Structure& structure,
                  const ValidateOptions& options, Findings& findings);

}  // namespace strata::detail::analysis::inline search
