// Turns the group of each member into the members of each group.
#pragma once

#include "crowd/chunk.hpp"

namespace strata::detail::inline crowd {

/// Fills each group's part of `Chunk::order` in ascending order. It may spoil the rest.
void list_members(Chunk& chunk);

}  // namespace strata::detail::inline crowd
