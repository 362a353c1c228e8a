// Loads a save into one machine, or moves it onto an edited chart.
#pragma once

#include "migrate/named_state.hpp"
#include "migrate/notes.hpp"
#include "strata/detail/core.hpp"

namespace strata::detail::inline migrate {

/// Replaces the state. After `notes.failed()`, nothing has changed.
Outcome load_state(MachineCore& core, void* object, const NamedState& named, Duration time,
                   TransferNotes& notes);

}  // namespace strata::detail::inline migrate
