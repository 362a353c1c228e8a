// The second stage of the search: looks for the shortest scenario that shows each suspected loop or
// broken invariant.
#pragma once

#include <map>

#include "analysis/search/reachability.hpp"
#include "analysis/search/replayer.hpp"

namespace strata::detail::analysis::inline search {

struct Counterexample {
  Scenario scenario;  // confirmed by running it
  Loop loop;          // empty for an invariant
};

using Counterexamples = std::map<Bug, Counterexample>;

/// Whether `counterexamples` has this loop, or another that shares a transition and so a cause with
/// it.
bool has_loop(const Counterexamples& counterexamples, const Loop& loop);

/// Tries the shortest ways first, adding to `counterexamples`. Returns the suspects that it had to
/// leave open, because the budget ran out or because runs kept going another way than it expected.
Suspects find_counterexamples(SearchContext& context, const Slice& slice, Replayer& replayer,
                              const Suspects& suspects, Counterexamples& counterexamples);

}  // namespace strata::detail::analysis::inline search
