// The first stage of the search: visits all that a slice of a chart can do, and perhaps more. What
// it never meets can never happen. A loop or a false invariant that it meets is only a suspect.
#pragma once

#include <map>
#include <set>

#include "analysis/stepping/explorer.hpp"

namespace strata::detail::analysis::inline search {

/// States that wait for each other for ever.
struct Deadlock {
  std::vector<Index> states;
  std::vector<Index> active;  // all of the slice that are, by their numbers in the whole chart
};

/// Bugs that could not be ruled out. Each needs a counterexample before it is reported.
struct Suspects {
  std::map<Index, Loop> loops;  // by first transition
  std::set<Index> invariants;
  std::map<Index, Deadlock> deadlocks;  // by first state

  bool empty() const { return loops.empty() && invariants.empty() && deadlocks.empty(); }
};

struct Reachability {
  /// Whether the search ran to its end. If not, what it did not meet may still happen.
  bool complete = false;
  Coverage coverage;
  std::vector<bool> rested;  // by state of the shape: it was active while the machine was at rest
  Suspects suspects;
};

/// Goes on until it is complete or the budget is exhausted.
Reachability find_reachable(SearchContext& context, const Slice& slice, Viewpoint viewpoint,
                            bool pools_history);

}  // namespace strata::detail::analysis::inline search
