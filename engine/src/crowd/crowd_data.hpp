// What a crowd consists of, and the frame of every call that the game makes on one.
#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <string_view>
#include <vector>

#include "crowd/chunk.hpp"

namespace strata::detail {

struct CrowdData {
  explicit CrowdData(std::shared_ptr<const ProgramData> of)
      : program(std::move(of)), chunks(program->memory) {}
  CrowdData(const CrowdData&) = delete;
  CrowdData& operator=(const CrowdData&) = delete;
  ~CrowdData();

  /// Adds chunks until there are this many.
  void grow(std::size_t chunk_count);
  Chunk& chunk_of(std::size_t index) const { return *chunks[index / chunk_size]; }
  static Seat seat_of(std::size_t index) { return static_cast<Seat>(index % chunk_size); }
  Outcome refuse(std::string_view code, std::string_view why) const;

  std::shared_ptr<const ProgramData> program;
  std::pmr::vector<Chunk*> chunks;                       // at least one, which keeps the time
  mutable std::atomic<std::size_t> first_with_room = 0;  // no earlier chunk has a vacant seat

  std::atomic<int> parts_running = 0;

  bool in_callback() const { return busy || parts_running.load(std::memory_order_relaxed) > 0; }

  // Only during a call that is not for one part.
  bool busy = false;
  bool leaving = false;  // a reload is exiting states, so no member may start on the old chart
  bool moving = false;   // a reload or a load is under way, so some configurations are incomplete
  bool doomed = false;   // the crowd was destroyed by a callback
  Objects objects;
  std::pmr::vector<Chunk*> touched{program->memory};  // those with letters, or skipped members
};

inline std::uint64_t default_seed(Member member) {
  return std::uint64_t{member.generation} << 32 | member.index;
}

inline Outcome worse(Outcome a, Outcome b) { return std::max(a, b); }

/// Tells a chunk, and the members that it is running, where the objects are now.
void point_at(Chunk& chunk, Objects objects);
/// Whether every member of a chunk has an object.
bool covers(Objects objects, const Chunk& chunk);

/// Queues an event for a member from inside a callback.
Outcome post(CrowdData& crowd, Chunk& chunk, Seat seat, const Message& message);
/// Notes that a callback added or removed a member.
void disturb(CrowdData& crowd, Chunk& chunk, Seat seat);

/// Frees a crowd, or if it is running, has its call run no more user code and then free it.
void dispose(CrowdData* crowd);

/// Holds a crowd, or one part of it, for the length of a call.
class CrowdCall {
 public:
  /// For the whole crowd. Inside a callback it only notes where the objects are now.
  CrowdCall(CrowdData& crowd, Objects objects);
  CrowdCall(CrowdData& crowd, Objects objects, Chunk& part);
  CrowdCall(const CrowdCall&) = delete;
  CrowdCall& operator=(const CrowdCall&) = delete;
  ~CrowdCall();

  /// Delivers what callbacks sent, unless this call is itself inside one.
  Outcome close(Outcome outcome);

 private:
  CrowdData& crowd_;
  Chunk* part_ = nullptr;
  bool outermost_ = true;
};

/// One chunk's share of a step, whose clock has been set, or of an update.
Outcome step_chunk(Chunk& chunk, Duration dt);
Outcome update_chunk(Chunk& chunk, Duration dt);

}  // namespace strata::detail
