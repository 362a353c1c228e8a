// <send>: to the machine itself, to its parent or children, or to a send type of the game's.
#pragma once

#include "run/run.hpp"

namespace strata::detail::inline machine {

void run_send(Run& run, const Send& send, Place place);
/// Sends a message on to its `PartKind::target` or its `PartKind::send_type`, or else fails.
void deliver(Run& run, const PackedEvent& message, Place place);
/// Queues a message of `run`'s chart for an invocation, or for the parent.
void send_to_child(Run& run, Child& child, const PackedEvent& message);
void send_to_parent(Run& run, const PackedEvent& message);

}  // namespace strata::detail::inline machine
