// Turns a microstep into a flat list of calls: hooks, actions, and what the engine must note. A
// state that has nothing to do adds none.
#pragma once

#include <memory_resource>
#include <vector>

#include "run/run.hpp"

namespace strata::detail::inline machine {

/// Appends the calls of leaving a state.
void append_exit(const ProgramData& program, Index index, bool watched,
                 std::pmr::vector<Call>& calls);
/// The plan of a microstep, but for `next` and `route`. It keeps its calls in `calls`.
Plan make_calls(const ProgramData& program, const Microstep& step, bool watched,
                std::pmr::vector<Call>& calls);
/// Notes the present time as that at which the plan in progress entered its states.
void stamp_entries(Run& run);
/// Whether observers or the trace must hear of each exit, transition and entry.
inline bool is_watched(const Instance& instance) {
  return is_observed(instance) || instance.program->options().trace;
}

}  // namespace strata::detail::inline machine
