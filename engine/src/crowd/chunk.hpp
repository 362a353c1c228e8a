// A crowd keeps its members in chunks that fit the processor's cache. A chunk stores each field as
// a column, and groups the members that have the same configuration.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <list>
#include <span>
#include <vector>

#include "run/deadlines.hpp"
#include "strata/detail/crowd_core.hpp"
#include "strata/limits.hpp"

namespace strata::detail::inline crowd {

inline constexpr std::size_t chunk_size = 1024;

/// Timers are looked for in rows of this many slots, most of which have none that is due.
inline constexpr std::size_t row_size = 16;

/// A member's place in its chunk.
using MemberSlot = std::uint16_t;

/// The members of a chunk that have one node.
struct Group {
  const Node* node = nullptr;
  std::uint16_t count = 0;
  std::uint16_t listed_from = 0;  // its part of `Chunk::order`, as of the last sort
  std::uint16_t listed = 0;
};

/// What a callback sent to a member that was not running: an event, or the end of an invocation.
struct QueuedEvent {
  MemberSlot slot = 0;
  std::uint32_t generation = 0;
  std::size_t broadcasts_before = 0;  // in this call, which puts the two kinds in one order
  Invocation finishes;
  PackedEvent message;
};
using QueuedEvents = std::pmr::list<QueuedEvent>;

/// The two ends of a step. Between steps only the second counts.
enum class Moment : std::uint8_t { before, now };

/// A member's own time, which parts from the crowd's once it has a scale.
struct MemberClock {
  static bool is_scale(double scale) { return scale >= 0 && scale <= limits::time_scale; }
  Duration scaled(Duration dt) const;

  std::int64_t now = 0;
  double scale = 1;
  std::int64_t before = now;
  bool is_paused = false;  // in the present step
};

class MemberScope;

/// Holds all that stepping changes, so that chunks can be stepped on different threads.
class Chunk {
 public:
  static constexpr std::size_t most_groups = 3 * chunk_size + 1;
  static constexpr std::uint16_t vacant = 0;  // the group of the slots that have no member
  /// A loop may read this far past the end of any list, and will find members there.
  static constexpr std::size_t overrun = 32;

  Chunk(const ProgramData& of, std::size_t first_index, std::int64_t time);
  Chunk(const Chunk&) = delete;
  Chunk& operator=(const Chunk&) = delete;
  ~Chunk();

  bool occupied(MemberSlot slot) const { return group_of[slot] != vacant; }
  std::size_t size() const { return chunk_size - groups[vacant].count; }
  const Node& node_of(MemberSlot slot) const { return *groups[group_of[slot]].node; }
  std::int64_t wake_of(MemberSlot slot) const { return due.empty() ? never : due[slot]; }
  std::uint64_t* block_of(MemberSlot slot) const { return blocks + slot * block_words; }
  Extras* extras_at(MemberSlot slot) const { return extras.empty() ? nullptr : extras[slot]; }
  void* object_of(MemberSlot slot) const {
    return static_cast<std::byte*>(objects) + slot * object_bytes;
  }

  std::int64_t time_of(MemberSlot slot, Moment moment = Moment::now) const {
    if (!clocks.empty()) [[unlikely]]
      return moment == Moment::now ? clocks[slot].now : clocks[slot].before;
    return moment == Moment::now ? now : before;
  }
  MemberClock clock_of(MemberSlot slot) const {
    return clocks.empty() ? MemberClock{now, 1, before} : clocks[slot];
  }
  bool has_own_clock(MemberSlot slot) const {
    return time_of(slot) != now || clock_of(slot).scale != 1;
  }
  void set_clock(MemberSlot slot, const MemberClock& clock);
  /// Moves its clock, and those of its members, to the end of a step.
  void advance(Duration dt);

  Member member_at(MemberSlot slot) const {
    return {static_cast<std::uint32_t>(first + slot), generations[slot]};
  }

  /// A member at rest. It still belongs to the chunk.
  Instance peek(MemberSlot slot) const {
    STRATA_ASSERT(slot < chunk_size && group_of[slot] < groups.size());
    return {.node = &node_of(slot),
            .program = &program,
            .now = time_of(slot),
            .block = block_of(slot),
            .extras = extras_at(slot),
            .wake = wake_of(slot)};
  }
  /// Records a member's node and next timer.
  void record(MemberSlot slot, Instance& instance) {
    if (!due.empty()) {
      // It may have left the state whose timer was next, and to learn that later costs more.
      if (instance.node != &node_of(slot) && instance.wake == due[slot] &&
          instance.wake > instance.now)
        refresh_wake(instance);
      note_due(slot, instance.wake);
    }
    move_to(slot, instance.node);
  }
  /// The same, and takes over its Extras.
  void put(MemberSlot slot, Instance& instance) {
    record(slot, instance);
    if (instance.extras == nullptr) return;
    if (instance.extras->asked_for || spare_ != nullptr) return take_back(slot, instance);
    spare_ = instance.extras;
  }
  void note_due(MemberSlot slot, std::int64_t wake) {
    due[slot] = wake;
    earliest[slot / row_size] = std::min(earliest[slot / row_size], wake);
  }
  /// Frees a slot, and makes its handles stale.
  void vacate(MemberSlot slot);
  /// Moves a member at rest into a vacant slot, from this chunk or another.
  void take_over(MemberSlot slot, Chunk& from, MemberSlot old);
  /// The scope that a member is being run in, if any.
  MemberScope* scope_of(MemberSlot slot) const;

  /// Brings `order` up to date. It numbers the groups by their configurations, so that the order in
  /// which members are run depends on their states and not on how they got there.
  void sort();
  std::span<const MemberSlot> members_of(const Group& group) const {
    return {order.data() + group.listed_from, group.listed};
  }

  /// Counts and indexes the groups, after their nodes and `group_of` were replaced.
  void regroup();

  void move_to(MemberSlot slot, const Node* node) {
    const std::uint16_t likely = group_slots_[node->number & slot_mask_];
    join(slot, likely != vacant && groups[likely].node == node ? likely : group_for(node));
  }
  /// Extras for a member to run with, until `put`: its own, or the spare.
  Extras* lend(MemberSlot slot) {
    return extras_at(slot) != nullptr ? lend_own(slot) : std::exchange(spare_, nullptr);
  }

  const ProgramData& program;
  const Chunk* next = nullptr;  // to prefetch
  const std::size_t first;      // the index of slot 0
  const std::size_t object_bytes;
  const std::size_t block_words;
  void* objects = nullptr;  // that of slot 0, during a call
  std::int64_t now;
  std::int64_t before;  // the time at which the present step began

  std::pmr::vector<Group> groups;
  std::array<std::uint16_t, chunk_size> group_of{};
  std::array<MemberSlot, chunk_size + overrun> order{};  // by group, then ascending
  std::array<std::uint32_t, chunk_size> generations{};
  std::size_t extent = 0;                   // no slot from here on has ever been occupied
  std::uint64_t* blocks = nullptr;          // `chunk_size` of them
  std::pmr::vector<std::int64_t> due;       // `Instance::wake` of each, if any can have a timer
  std::pmr::vector<std::int64_t> earliest;  // with `due`: none of a row is due before this
  std::pmr::vector<Extras*> extras;         // empty until a member has state in one
  std::pmr::vector<MemberClock> clocks;     // empty until a member has its own
  bool sorted = true;

  // Only during a call.
  bool busy = false;                // it is being run as a part
  bool touched = false;             // it is in `CrowdData::touched`
  bool membership_changed = false;  // a member was added or removed, so lists must be checked
  std::bitset<chunk_size> skipped;  // members added or removed during the call
  MemberScope* scopes = nullptr;    // the innermost
  Recycler memory;
  QueuedEvents inbox;
  QueuedEvents delivering;                // what the inbox held when the present round began
  std::pmr::vector<std::size_t> joined;   // for a new member: how many broadcasts it came after
  std::pmr::vector<std::uint8_t> rounds;  // in how many rounds each member has sent something

 private:
  void join(MemberSlot slot, std::uint16_t group) {
    const std::uint16_t left = std::exchange(group_of[slot], group);
    STRATA_ASSERT(groups[left].count > 0);
    --groups[left].count;
    ++groups[group].count;
    sorted &= left == group;
  }
  std::uint16_t group_for(const Node* node);
  void make_room_for_timers();
  Extras* lend_own(MemberSlot slot);
  void take_back(MemberSlot slot, const Instance& instance);

  void tidy();
  void index_groups();

  std::pmr::vector<std::uint16_t> group_slots_;  // open addressing by node; `vacant` when unused
  std::size_t slot_mask_ = 0;
  bool tidy_ = false;
  Extras* spare_ = nullptr;
  Scratch* scratch_ = nullptr;
};

/// Lets the code of a lone machine run on a member.
class MemberScope {
 public:
  MemberScope(Chunk& in, MemberSlot at)
      : instance(in.peek(at)), chunk(in), outer(in.scopes), slot(at) {
    STRATA_ASSERT(chunk.scope_of(slot) == nullptr);
    instance.extras = chunk.lend(slot);
    chunk.scopes = this;
  }
  MemberScope(const MemberScope&) = delete;
  MemberScope& operator=(const MemberScope&) = delete;
  ~MemberScope() {
    STRATA_ASSERT(chunk.scopes == this && instance.run == nullptr);
    chunk.scopes = outer;
    if (removed) [[unlikely]] {
      destroy(chunk.program.memory, instance.extras);
    } else {
      chunk.put(slot, instance);
    }
  }

  /// Puts the member back and moves on to another. False, with nothing done, if either has Extras
  /// of its own.
  bool pass_to(MemberSlot next) {
    STRATA_ASSERT(!removed && chunk.scope_of(next) == nullptr);
    if ((instance.extras != nullptr && instance.extras->asked_for) ||
        chunk.extras_at(next) != nullptr)
      return false;
    if (instance.node != &chunk.node_of(slot) || instance.wake != chunk.wake_of(slot))
      chunk.record(slot, instance);
    instance.node = &chunk.node_of(next);
    slot = next;
    instance.block = chunk.block_of(next);
    instance.wake = chunk.wake_of(next);
    return true;
  }

  Instance instance;
  Chunk& chunk;
  MemberScope* outer;
  MemberSlot slot;
  bool removed = false;
};

}  // namespace strata::detail::inline crowd
