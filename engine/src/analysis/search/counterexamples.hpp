// The second stage of the search: looks for the shortest scenario that shows each suspected bug.
#pragma once

#include <map>

#include "analysis/search/reachability.hpp"
#include "analysis/search/replayer.hpp"

namespace strata::detail::analysis::inline search {

struct Counterexample {
  Scenario scenario;           // confirmed by running it
  Loop loop;                   // of a loop that has transitions
  std::string complaint;       // of the machine, for any other runaway
  std::vector<Index> waiting;  // the states of a deadlock
};

using Counterexamples = std::map<Bug, Counterexample>;

/// Whether `counterexamples` has this loop, or another that shares a transition and so a cause with
/// it.
bool has_loop(const Counterexamples& counterexamples, const Loop& loop);

/// Tries the shortest ways first, adding to `counterexamples`. Returns the suspects that it had to
/// leave open, because the budget ran out or because runs kept going another way than it expected.
Suspects find_counterexamples(SearchContext& context, const Slice& slice, Replayer& replayer,
                              const Suspects& suspects, Counterexamples& counterexamples);
/// Tries first the ways that seem to come nearest to breaking an invariant.
void head_for(Index invariant, SearchContext& context, const Slice& slice, Replayer& replayer,
              Counterexamples& counterexamples);

}  // namespace strata::detail::analysis::inline search
