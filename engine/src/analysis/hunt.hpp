// Looks for the shortest scenarios that show suspected bugs.
#pragma once

#include <map>

#include "analysis/replayer.hpp"
#include "analysis/survey.hpp"

namespace strata::detail::analysis {

struct Catch {
  Scenario scenario;  // confirmed by running it
  Loop loop;          // unless it is an invariant
};

using Catches = std::map<Bug, Catch>;

/// Whether `catches` has this loop, or another that shares a transition and so a cause with it.
bool is_caught(const Catches& catches, const Loop& loop);

/// Tries the shortest ways first, adding to `catches`. Returns the suspects that it had to leave
/// open, because the budget ran out or because runs kept going another way than it expected.
Suspects hunt(Study& study, const Slice& slice, Replayer& replayer, const Suspects& suspects,
              Catches& catches);

}  // namespace strata::detail::analysis
