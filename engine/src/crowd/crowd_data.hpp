// What a crowd consists of, and the frame of every call that the game makes on one.
#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <list>
#include <memory>
#include <string_view>
#include <vector>

#include "crowd/chunk.hpp"

namespace strata::detail {

/// What a callback sent to all. It is stored once, however many are to hear it.
struct Broadcast {
  Letter letter;
  std::pmr::vector<std::size_t> heard_by;  // the members that were running, and queued it at once
};
using Broadcasts = std::pmr::list<Broadcast>;

/// A member that was added while a reload was exiting states. It starts on the new chart.
struct LateStart {
  Member member;
  Message values;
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
  static Seat seat_of(std::size_t index) { return static_cast<Seat>(index % chunk_size); }
  Outcome refuse(std::string_view code, std::string_view why) const;

  std::shared_ptr<const ProgramData> program;
  std::pmr::vector<Chunk*> chunks;                       // at least one, which keeps the time
  mutable std::atomic<std::size_t> first_with_room = 0;  // no earlier chunk has a vacant seat

  std::uint64_t seed = 0;  // from which those of its members follow
  std::atomic<int> parts_running = 0;

  bool in_callback() const { return busy || parts_running.load(std::memory_order_relaxed) > 0; }

  // Only during a call that is not for one part.
  bool busy = false;
  bool leaving = false;  // a reload is exiting states, so no member may start on the old chart
  bool moving = false;   // a reload or a load is under way, so some configurations are incomplete
  bool doomed = false;   // the crowd was destroyed by a callback
  Objects objects;
  std::pmr::vector<Chunk*> touched{program->memory};  // those with letters, or skipped members
  std::pmr::vector<Chunk*> with_letters{program->memory};
  Recycler memory{program->memory};
  Broadcasts broadcasts{&memory};
  std::size_t broadcast_count = 0;
  std::size_t posted = 0;  // letters, and a broadcast for each seat
  std::pmr::list<LateStart> late_starts{&memory};
};

inline std::uint64_t default_seed(const CrowdData& crowd, Member member) {
  return crowd.seed + (std::uint64_t{member.generation} << 32 | member.index);
}

inline Outcome worse(Outcome a, Outcome b) { return std::max(a, b); }

/// Tells a chunk, and the members that it is running, where the objects are now.
void point_at(Chunk& chunk, Objects objects);
/// Inside a callback, notes where the objects are now. Every call does, even one that is refused.
void follow(CrowdData& crowd, Objects objects);
/// Whether every member of a chunk has an object.
bool covers(Objects objects, const Chunk& chunk);

/// Notes that a chunk has something to forget when the call ends.
void touch(CrowdData& crowd, Chunk& chunk);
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

  /// Runs user code for one member. If that throws, the other members are still seen to, and
  /// `close` throws the first such exception again.
  template <class Work>
  [[gnu::always_inline]] Outcome attempt(const Work& work) {
#ifdef __cpp_exceptions
    try {
      return work();
    } catch (...) {
      if (!thrown) thrown = std::current_exception();
      return Outcome::refused;
    }
#else
    return work();
#endif
  }

  /// Delivers what callbacks sent, unless this call is itself inside one.
  Outcome close(Outcome outcome);

  CrowdData& crowd() const { return crowd_; }

  std::exception_ptr thrown;

 private:
  CrowdData& crowd_;
  Chunk* part_ = nullptr;
  bool outermost_ = true;
};

/// One chunk's share of a step, whose clock has been set, or of an update.
Outcome step_chunk(CrowdCall& call, Chunk& chunk, Duration dt);
Outcome update_chunk(CrowdCall& call, Chunk& chunk, Duration dt);

}  // namespace strata::detail
