// <send>: to the machine itself, to its parent or children, or to the game's router or one of its
// send types.
#pragma once

#include "run/run.hpp"

namespace strata::detail::inline machine {

void run_send(Run& run, const Send& send, Place place);
/// Sends a message on to its target, its recipient or its send type, or else fails.
void deliver(Run& run, const PackedEvent& message, Place place);
/// Queues a message of `run`'s chart for an invocation, or for the parent.
void send_to_child(Run& run, Child& child, const PackedEvent& message);
void send_to_parent(Run& run, const PackedEvent& message);

}  // namespace strata::detail::inline machine
