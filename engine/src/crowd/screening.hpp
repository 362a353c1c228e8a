// Finds the few members of a chunk whose eventless transitions need a closer look.
#pragma once

#include <array>
#include <cstddef>

#include "crowd/chunk.hpp"

namespace strata::detail {

using SeatList = std::array<Seat, chunk_size>;

/// Lists the members that trip their screens, in order, and returns how many. It runs no user code,
/// and takes no branch that depends on one member, since a processor could not predict it.
std::size_t screen_members(Chunk& chunk, SeatList& tripped);

}  // namespace strata::detail
