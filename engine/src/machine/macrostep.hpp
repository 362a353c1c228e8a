// SCXML's main loop. It takes microsteps, each one set of transitions, until the machine is at
// rest.
#pragma once

#include "run/run.hpp"

namespace strata::detail::inline machine {

/// Starts the machine; `arguments` override the initial values of its data.
void begin(Run& run, const PackedEvent* arguments = nullptr);
/// Takes `Extras::current` as an external event, up to the end of its microstep.
void take_external(Run& run);
/// Runs to completion; with `poll`, beginning with the eventless transitions.
void settle(Run& run, bool poll);
/// Sees to what has been queued or noted, if anything has.
inline void settle_if_needed(Run& run) {
  if (run.to_do.any) [[unlikely]]
    settle(run, false);
}
/// Takes eventless transitions and offers buffered events: in one chart, and in those below it too.
void poll_guards(Run& run);
void poll_all_guards(Run& run);
/// After a microstep, which may have changed what buffered events and other charts wait for.
void note_change(Run& run);

}  // namespace strata::detail::inline machine
