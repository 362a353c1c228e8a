// Game time. A step stops at each instant when a timer is due, however long the step is.
#pragma once

#include <cstdint>

#include "run/run.hpp"

namespace strata::detail::inline machine {

/// When the next timer of this machine or its children is due; `never` if none is.
std::int64_t next_due(const Instance& instance);
/// A cheap time before which none is due.
std::int64_t earliest_due(const Instance& instance);
/// Moves the clock to `end`, with the `step` hooks and the timers on the way.
void pass_time(Run& run, std::int64_t end);
void arm(Run& run, Index alarm, Duration duration);

}  // namespace strata::detail::inline machine
