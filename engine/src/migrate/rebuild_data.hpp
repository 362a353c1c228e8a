// The part of rebuilding a machine that concerns its variables, its behaviours' data and its
// scripts.
#pragma once

#include <span>

#include "migrate/rebuild.hpp"

namespace strata::detail::inline migrate {

/// `states` stay active.
void rebuild_data(const NamedState& named, std::span<const Index> states, Instance& instance,
                  PendingWork& pending, TransferNotes& notes);

}  // namespace strata::detail::inline migrate
