// Makes the tests of guards that no RangeTest can express, for all the members of a group at once.
#pragma once

#include <array>
#include <span>

#include "crowd/chunk.hpp"

namespace strata::detail::inline crowd {

/// One for each member. Outcomes are 1 and 0, since compilers vectorise loops of doubles alone.
using Numbers = std::array<double, chunk_size>;

/// Sets `passing` to 0 for the members that fail a test.
void keep_passing(const Chunk& chunk, std::span<const MemberSlot> slots, const Test& test,
                  Numbers& passing);

}  // namespace strata::detail::inline crowd
