// The events that callbacks send to members of a crowd. They wait until the call has done its own
// work, and are then delivered in rounds: what one round leads to is delivered in the next.
#pragma once

#include <algorithm>

#include "crowd/crowd_call.hpp"

namespace strata::detail::inline crowd {

/// Queues an event for a member, or with `finishes` the end of an invocation and its fields.
Outcome post(CrowdData& crowd, Chunk& chunk, MemberSlot slot, const PackedEvent& message,
             Invocation finishes = {});
Outcome post_to_all(CrowdData& crowd, const PackedEvent& message);

/// Delivers all that waits in the crowd, or in one part of it.
Outcome deliver_mail(CrowdCall& call, CrowdData& crowd, Chunk* part);

/// Calls `visit(MemberSlot, span<const QueuedEvent* const>)` for each member that has mail, until
/// it returns false. A member's events are in the order in which they were sent.
template <class Visitor>
bool for_each_recipient(Chunk& chunk, QueuedEvents& events, const Broadcasts& broadcasts,
                        const Visitor& visit) {
  events.sort([](const QueuedEvent& a, const QueuedEvent& b) { return a.slot < b.slot; });
  std::pmr::vector<const QueuedEvent*> own(&chunk.memory);
  auto next = events.begin();
  for (MemberSlot slot = 0; slot < static_cast<MemberSlot>(chunk.extent); ++slot) {
    if (broadcasts.empty()) {
      if (next == events.end()) break;
      slot = next->slot;
    }
    const auto add_direct = [&](std::size_t broadcasts_before) {
      for (; next != events.end() && next->slot == slot &&
             next->broadcasts_before <= broadcasts_before;
           ++next)
        if (next->generation == chunk.generations[slot]) own.push_back(&*next);
    };
    own.clear();
    for (const auto& [queued, heard_by] : broadcasts) {
      add_direct(queued.broadcasts_before);
      const bool came_later =
          !chunk.joined.empty() && chunk.joined[slot] > queued.broadcasts_before;
      if (!came_later &&
          std::find(heard_by.begin(), heard_by.end(), chunk.first + slot) == heard_by.end())
        own.push_back(&queued);
    }
    add_direct(SIZE_MAX);
    if (!own.empty() && chunk.occupied(slot) &&
        !visit(slot, std::span<const QueuedEvent* const>(own)))
      return false;
  }
  return true;
}

}  // namespace strata::detail::inline crowd
