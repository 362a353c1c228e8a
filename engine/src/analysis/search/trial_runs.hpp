// Plays a chart at random on a real machine, with its scripts and the charts that it invokes. That
// proves nothing, but finds loops and broken invariants where the search cannot see.
#pragma once

#include "analysis/search/counterexamples.hpp"

namespace strata::detail::analysis::inline search {

/// Goes on until the budget is exhausted, or a loop has been found. It is seeded.
void make_trial_runs(SearchContext& context, Replayer& replayer, Counterexamples& counterexamples);

}  // namespace strata::detail::analysis::inline search
