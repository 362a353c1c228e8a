// Game time. A step stops at each instant when a timer is due, however long the step is.
#pragma once

#include <cstdint>

#include "run/run.hpp"

namespace strata::detail::inline machine {

/// Moves the clock to `end`, with the `step` hooks and the timers on the way.
void pass_time(Run& run, std::int64_t end);
/// Ends a step. A guard that reads Elapsed() changes with no timer to say when.
void poll_elapsed(Run& run);

}  // namespace strata::detail::inline machine
