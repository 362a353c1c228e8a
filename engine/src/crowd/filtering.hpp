// Finds the few members of a chunk whose eventless transitions need a closer look.
#pragma once

#include <array>
#include <cstddef>

#include "crowd/lookahead.hpp"

namespace strata::detail::inline crowd {

/// Whether a member needs all that a lone machine's step does.
inline bool runs_alone(const ProgramData& program, const Node& node) {
  return node.status == MachineStatus::running && (!program.steps_plainly || !node.interned());
}

/// The node of some member that a step must filter; null if they all wait.
const Node* first_polled(const Chunk& chunk);

using SlotList = std::array<MemberSlot, chunk_size>;

/// Lists the members that pass their guard filters, group by group, and returns how many. It runs
/// no user code, and takes no branch that depends on one member, since a processor could not
/// predict it.
std::size_t filter_members(Chunk& chunk, Lookahead& ahead, SlotList& passed);

}  // namespace strata::detail::inline crowd
