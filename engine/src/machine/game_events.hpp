// The events that the game sends to a machine: checked, and then taken at once or queued.
#pragma once

#include "events/packed_event.hpp"
#include "program/program_data.hpp"

namespace strata::detail::inline machine {

/// Whether an event is over once its call returns, so that it need not be kept.
inline bool is_plain(const ProgramData& program, Index event) {
  return event < program.plain_events.size() && program.plain_events[event] != ~std::uint64_t{0};
}

/// Makes the message for an event of the game. False, with the cause logged, if it is refused.
bool make_message(const Instance& instance, EventRef event, Payload payload, PackedEvent& message);
/// For a field of an event, or of none for no_index.
Conversion field_conversion(const ProgramData& program, Index event, std::string_view field);
/// Takes the message of an event, or queues it if the machine is busy or has not started.
Outcome send(Instance& instance, void* object, const PackedEvent& message);

}  // namespace strata::detail::inline machine
