// Visits everything that a slice can do.
#pragma once

#include <map>
#include <set>

#include "analysis/explorer.hpp"

namespace strata::detail::analysis {

/// Bugs that a survey could not rule out. It allows more than can happen, so each needs a hunt.
struct Suspects {
  std::map<Index, Loop> loops;  // by first transition
  std::set<Index> invariants;

  bool empty() const { return loops.empty() && invariants.empty(); }
};

struct Survey {
  /// Only then does anything follow from what it did not meet.
  bool complete = false;
  Coverage coverage;
  std::vector<bool> rested;  // by state of the shape: it was active while the machine was at rest
  Suspects suspects;
};

/// Goes on until it is complete or the budget is exhausted.
Survey survey(Study& study, const Slice& slice, bool pools_history);

}  // namespace strata::detail::analysis
