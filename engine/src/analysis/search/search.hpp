// Searches a chart's state space for dead parts, endless loops and broken invariants. It finds what
// is reachable a slice at a time, then looks for counterexamples to confirm what it suspects.
#pragma once

#include "analysis/common/findings.hpp"
#include "analysis/common/structure.hpp"
#include "strata/analysis.hpp"

namespace strata::detail::analysis::inline search {

void search_chart(const Chart& chart, const Structure& structure, const ValidateOptions& options,
                  Findings& findings);

}  // namespace strata::detail::analysis::inline search
