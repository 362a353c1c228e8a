// The times that resuming histories hold, written down by name and read back.
#pragma once

#include "migrate/named_state.hpp"
#include "migrate/notes.hpp"
#include "strata/detail/instance.hpp"

namespace strata::detail::inline migrate {

void capture_pauses(const Instance& instance, NamedState& named);
/// The machine has its history records by now. A timer that was not saved will start afresh.
void rebuild_pauses(const NamedState& named, Instance& instance, TransferNotes& notes);

}  // namespace strata::detail::inline migrate
