// <invoke>: starts, cancels and finishes child charts and the game's own services.
#pragma once

#include <string_view>

#include "run/run.hpp"

namespace strata::detail::inline machine {

/// The program of an <invoke> of a chart, given its `Child::source`.
Result<AnyProgram> invoked_program(const ProgramData& parent, const Invoke& invoke,
                                   std::string_view source);
void start_invocation(Run& run, Index index);
/// Leaves the child in its list.
void cancel_invocation(Run& run, Child& child);
void start_invocations(Run& run);

void cancel_invocations(Run& run, Index state);
/// Applies <finalize> and autoforward to an external event.
void preview_event(Run& run, const PackedEvent& message);
/// Tells the parent that this chart has reached a top-level final state.
void report_done(Run& run, const State& final_state);
void call_service(Run& run, HandlerKind kind, const Child& child, const PackedEvent& message);
Outcome finish_service(Run& root, Invocation invocation, Payload payload);

/// Attaches to all the charts below a machine those of its observers that watch invoked charts.
void share_observers(Instance& instance);

}  // namespace strata::detail::inline machine
