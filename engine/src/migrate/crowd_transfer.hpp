// Saves, loads and reloads a crowd. Its members are rebuilt in new chunks, which then replace the
// old ones.
#pragma once

#include <functional>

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
/// All but the members.
NamedCrowd capture_crowd(const CrowdData& crowd);
/// Hands over one at a time, since all of them by name would take far more memory than their save.
void capture_members(const CrowdData& crowd, Objects objects, StateCapture& capture,
                     const std::function<void(NamedMember)>& take);

}  // namespace strata::detail::inline migrate
