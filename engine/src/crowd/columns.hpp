// Runs pure code for many members at once. A register is a column with a number for each member,
// or a word with a truth in each bit. An instruction is a plain loop, which compilers turn into
// vector code, and no branch depends on one member, since a processor could not predict it.
#pragma once

#include <array>
#include <cstdint>

#include "crowd/lookahead.hpp"

namespace strata::detail::inline crowd {

/// The registers of each kind, which lie on the stack.
inline constexpr std::size_t most_truths = 256;
inline constexpr std::size_t most_columns = 24;

/// Whether its register holds truths. Logical operators read those, and so does a `copy`, to make
/// numbers of them. All else reads numbers.
constexpr bool gives_truths(Op op) {
  return op == Op::reached || is_logical(op) || is_comparison(op);
}

/// Whether a comparison can read `left` from memory. Otherwise a `copy` must load it.
bool compares_in_place(const Operand& left, double right);

/// A bit for each place in `Chunk::order`.
using Marks = std::array<std::uint64_t, chunk_size / 64 + 1>;

/// Marks the members of a group that pass a filter at one end of the step. A member with an int too
/// wide for doubles passes.
void mark_passing(const GuardFilter& filter, const Chunk& chunk, const Group& group, Moment moment,
                  Lookahead& ahead, Marks& marks);

}  // namespace strata::detail::inline crowd
