// What a crowd consists of: its members in chunks, and what waits during a call.
#pragma once

#include <algorithm>
#include <atomic>
#include <list>
#include <memory>
#include <string_view>
#include <vector>

#include "crowd/chunk.hpp"

namespace strata::detail::inline crowd {

/// What a callback sent to all. It is stored once, however many are to hear it.
struct Broadcast {
  QueuedEvent queued;
  std::pmr::vector<std::size_t> heard_by;  // the members that were running, and queued it at once
};
using Broadcasts = std::pmr::list<Broadcast>;

/// A member that was added while a reload was exiting states. It starts on the new chart.
struct LateStart {
  Member member;
  PackedEvent values;
};

struct CrowdData {
  explicit CrowdData(std::shared_ptr<const ProgramData> of)
      : program(std::move(of)), chunks(program->memory) {}
  CrowdData(const CrowdData&) = delete;
  CrowdData& operator=(const CrowdData&) = delete;
  ~CrowdData();

  /// Adds chunks until there are this many.
  void grow(std::size_t chunk_count);
  Chunk& chunk_of(std::size_t index) const { return *chunks[index / chunk_size]; }
  static MemberSlot slot_of(std::size_t index) {
    return static_cast<MemberSlot>(index % chunk_size);
  }
  Outcome refuse(std::string_view code, std::string_view why) const;

  std::shared_ptr<const ProgramData> program;
  std::pmr::vector<Chunk*> chunks;                       // at least one, which keeps the time
  mutable std::atomic<std::size_t> first_with_room = 0;  // no earlier chunk has a vacant slot

  std::uint64_t seed = 0;  // from which those of its members follow
  std::atomic<int> parts_running = 0;

  bool in_callback() const { return busy || parts_running.load(std::memory_order_relaxed) > 0; }

  // Only during a call that is not for one part.
  bool busy = false;
  bool leaving = false;    // a reload is exiting states, so no member may start on the old chart
  bool moving = false;     // a reload or a load is under way, so some configurations are incomplete
  bool destroyed = false;  // the crowd was destroyed by a callback
  Objects objects;
  std::pmr::vector<Chunk*> touched{program->memory};  // those with events, or skipped members
  std::pmr::vector<Chunk*> with_events{program->memory};
  Recycler memory{program->memory};
  Broadcasts broadcasts{&memory};
  std::size_t broadcast_count = 0;
  std::size_t posted = 0;  // events, and a broadcast for each slot
  std::pmr::list<LateStart> late_starts{&memory};
};

inline std::uint64_t default_seed(const CrowdData& crowd, Member member) {
  return crowd.seed + (std::uint64_t{member.generation} << 32 | member.index);
}

inline Outcome worse(Outcome a, Outcome b) { return std::max(a, b); }

}  // namespace strata::detail::inline crowd
