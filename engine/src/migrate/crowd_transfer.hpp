// Saves, loads and reloads a crowd. Its members are rebuilt in new chunks, which then replace the
// old ones.
#pragma once

#include "crowd/crowd_data.hpp"
#include "migrate/capture.hpp"
#include "migrate/notes.hpp"
#include "strata/detail/crowd_core.hpp"

namespace strata::detail::inline migrate {

/// Replaces the state. After `notes.failed()`, nothing has changed.
Outcome load_state(CrowdData& crowd, Objects objects, const NamedCrowd& named, Duration time,
                   TransferNotes& notes);
/// Why not every member can be captured; null if they can.
const char* why_unavailable(const CrowdCore& core, Objects objects);
NamedCrowd capture_crowd(const CrowdData& crowd, Objects objects, StateCapture& capture);

}  // namespace strata::detail::inline migrate
