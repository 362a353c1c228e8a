// The events that callbacks send to members of a crowd. They wait until the call has done its own
// work, and are then delivered in rounds: what one round leads to is delivered in the next.
#pragma once

#include <algorithm>

#include "crowd/crowd_data.hpp"

namespace strata::detail {

/// Queues an event for a member, or with `finishes` the end of an invocation and its fields.
Outcome post(CrowdData& crowd, Chunk& chunk, Seat seat, const Message& message,
             Invocation finishes = {});
Outcome post_to_all(CrowdData& crowd, const Message& message);

/// Delivers all that waits in the crowd, or in one part of it.
Outcome deliver_mail(CrowdCall& call, CrowdData& crowd, Chunk* part);

/// Calls `visit(Seat, span<const Letter* const>)` for each member that has mail, until it returns
/// false. A member's letters are in the order in which they were sent.
template <class Visitor>
bool for_each_recipient(Chunk& chunk, Letters& letters, const Broadcasts& broadcasts,
                        const Visitor& visit) {
  letters.sort([](const Letter& a, const Letter& b) { return a.seat < b.seat; });
  std::pmr::vector<const Letter*> own(&chunk.memory);
  auto next = letters.begin();
  for (Seat seat = 0; seat < chunk.extent; ++seat) {
    if (broadcasts.empty()) {
      if (next == letters.end()) break;
      seat = next->seat;
    }
    const auto add_letters = [&](std::size_t broadcasts_before) {
      for (; next != letters.end() && next->seat == seat &&
             next->broadcasts_before <= broadcasts_before;
           ++next)
        if (next->generation == chunk.generations[seat]) own.push_back(&*next);
    };
    own.clear();
    for (const auto& [letter, heard_by] : broadcasts) {
      add_letters(letter.broadcasts_before);
      const bool came_later =
          !chunk.joined.empty() && chunk.joined[seat] > letter.broadcasts_before;
      if (!came_later &&
          std::find(heard_by.begin(), heard_by.end(), chunk.first + seat) == heard_by.end())
        own.push_back(&letter);
    }
    add_letters(SIZE_MAX);
    if (!own.empty() && chunk.occupied(seat) && !visit(seat, std::span<const Letter* const>(own)))
      return false;
  }
  return true;
}

}  // namespace strata::detail
