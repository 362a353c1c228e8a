// Puts into words the bugs that a run has confirmed.
#pragma once

#include "analysis/common/findings.hpp"
#include "analysis/search/counterexamples.hpp"

namespace strata::detail::analysis::inline search {

/// eventless-loop, broken-invariant or deadlock
void report_bug(const SearchContext& context, const Bug& bug, const Counterexample& found,
                Findings& findings);

std::string describe(const ChartData& chart, const Loop& loop);

}  // namespace strata::detail::analysis::inline search
