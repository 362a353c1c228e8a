// Snapshots of a crowd. Each chunk gives its groups, its columns in bulk, and then in full the few
// members that have Extras.
#include "strata/snapshot.hpp"

#include <bit>
#include <optional>

#include "crowd/crowd_call.hpp"
#include "snapshot/packed_blocks.hpp"
#include "snapshot/snapshot_reader.hpp"
#include "snapshot/state.hpp"
#include "snapshot/state_walk.hpp"

namespace strata::detail::inline snapshot {
namespace {

constexpr std::size_t most_groups = 3 * chunk_size;
constexpr std::size_t most_chunks = (std::size_t{1} << 31) / chunk_size;

void walk_chunk(const Chunk& chunk, SnapshotSink& sink) {
  const std::size_t extent = chunk.extent;
  sink.word(static_cast<Word64>(chunk.now));
  sink.word(extent);
  sink.word(chunk.groups.size() - 1);
  for (const Group& group : std::span(chunk.groups).subspan(1)) {
    sink.word(static_cast<Word64>(group.node->interned() ? MachineStatus::running
                                                         : MachineStatus::stopped));
    sink.configuration(group.node->configuration);
  }
  sink.bytes(chunk.group_of.data(), extent * sizeof chunk.group_of[0]);
  sink.bytes(chunk.generations.data(), extent * sizeof chunk.generations[0]);
  sink.bytes(chunk.due.data(), chunk.program.has_timers ? extent * sizeof chunk.due[0] : 0);
  sink.word(chunk.program.lone_timers);
  sink.word(chunk.clocks.empty() ? 0 : 1);
  for (const MemberClock& clock :
       std::span(chunk.clocks).first(std::min(extent, chunk.clocks.size()))) {
    sink.word(static_cast<Word64>(clock.now));
    sink.word(std::bit_cast<Word64>(clock.scale));
  }
  if (extent > 0) pack_blocks({chunk.blocks, extent * chunk.block_words}, extent, sink);
  for (MemberSlot slot = 0; !chunk.extras.empty() && slot < extent; ++slot) {
    if (chunk.extras[slot] == nullptr) continue;
    sink.word(slot);
    walk_session(chunk.peek(slot), sink);
  }
  sink.word(chunk_size);
}

void walk_crowd(const CrowdData& crowd, SnapshotSink& sink) {
  sink.word(crowd.seed);
  sink.word(crowd.chunks.size());
  for (const Chunk* chunk : crowd.chunks) walk_chunk(*chunk, sink);
}

// One chunk of a snapshot, up to its members with Extras.
class ChunkReader {
 public:
  ChunkReader(SnapshotReader& in, const ProgramData& program)
      : in_(in),
        program_(program),
        now_(in.time()),
        extent_(in.at_most(chunk_size, "a part is too large")),
        group_count_(in.at_most(most_groups, "a part has too many groups") + 1) {
    groups_[Chunk::vacant] = {program.cache->stopped, nullptr};
    for (std::size_t at = 1; at < group_count_; ++at) {
      SessionHead head;
      in.read_node(program, in.word(), head);
      in.check(head.node->status != MachineStatus::unstarted, "a member has not started");
      groups_[at] = {head.node, head.configuration};
    }
    group_of_ = in.bytes(extent_ * sizeof(std::uint16_t));
    generations_ = in.bytes(extent_ * sizeof(std::uint32_t));
    due_ = in.bytes(program.has_timers ? extent_ * sizeof(std::int64_t) : 0);
    has_same_guards_ = in.word() == program.lone_timers;
    if (in.flag()) clocks_ = in.bytes(2 * extent_ * word_bytes);
    if (extent_ > 0) blocks_.emplace(in, program.layout.initial.size(), extent_);
  }

  // `covered` is how many of its slots have objects.
  void check(std::size_t covered) {
    if (!in_.ok()) return;
    std::uint16_t highest = 0;
    for (std::size_t slot = 0; slot < extent_; ++slot) highest = std::max(highest, group_of(slot));
    if (!in_.check(highest < group_count_, "a member is in no group")) return;
    for (std::size_t slot = covered; slot < extent_; ++slot)
      in_.check(!occupied(slot), "the array of objects ends before the index of a member");
    bool has_bad_timer = false;
    for (std::size_t slot = 0; program_.has_timers && slot < extent_; ++slot) {
      const auto due = element<std::int64_t>(due_, slot);
      has_bad_timer |= occupied(slot) ? due < 0 : due != never;
    }
    in_.check(!has_bad_timer, "a vacant slot has a timer, or a time is out of range");
    in_.check(!blocks_ || has_sound_blocks(), "a time or a number is out of range");

    std::size_t slot = 0;
    for (std::size_t next = next_slot(); in_.ok(); next = next_slot()) {
      for (; needs_extras(program_) && slot < std::min(next, extent_); ++slot)
        in_.check(groups_[group_of(slot)].configuration == nullptr, "variables are missing");
      if (next == chunk_size) break;
      if (in_.check(next >= slot && next < extent_ && occupied(next), "a member is out of place"))
        in_.read_session(program_, clock_of(next).now, nullptr);
      slot = next + 1;
    }
  }

  void apply(Chunk& chunk) {
    drop_strangers(chunk);
    copy_columns(chunk);
    const bool all_interned =
        std::none_of(groups_.begin(), groups_.begin() + group_count_, [](const SavedGroup& group) {
          return group.configuration != nullptr && !group.node->interned();
        });
    std::size_t next = next_slot();
    const bool in_bulk = next == chunk_size && all_interned && chunk.extras.empty();
    for (MemberSlot slot = 0; !in_bulk && slot < extent_; ++slot) {
      const SavedGroup& group = groups_[group_of(slot)];
      if (slot == next) {
        MemberScope scope(chunk, slot);
        in_.read_session(program_, clock_of(slot).now, &scope.instance);
        next = next_slot();
      } else if (occupied(slot) && (chunk.extras_at(slot) != nullptr || !group.node->interned())) {
        MemberScope scope(chunk, slot);
        install({group.node, group.configuration, nullptr, never}, scope.instance);
      }
    }
    if (!program_.has_timers) return;
    std::memcpy(chunk.due.data(), due_, extent_ * sizeof chunk.due[0]);
    for (std::size_t slot = 0; !has_same_guards_ && slot < extent_; ++slot)
      if (occupied(slot)) chunk.due[slot] = 0;
    std::fill(chunk.earliest.begin(), chunk.earliest.end(), 0);
  }

 private:
  struct SavedGroup {
    const Node* node;
    const std::byte* configuration;
  };

  std::uint16_t group_of(std::size_t slot) const { return element<std::uint16_t>(group_of_, slot); }
  bool occupied(std::size_t slot) const { return group_of(slot) != Chunk::vacant; }
  std::size_t next_slot() { return in_.at_most(chunk_size, "a member is out of place"); }

  MemberClock clock_of(std::size_t slot) const {
    if (clocks_ == nullptr) return {now_};
    return {element<std::int64_t>(clocks_, 2 * slot), element<double>(clocks_, 2 * slot + 1)};
  }

  bool has_sound_blocks() const {
    if (clocks_ == nullptr)
      return are_sound_blocks(
          program_, [&](std::size_t word) { return blocks_->column(word); }, extent_, now_);
    for (std::size_t slot = 0; slot < extent_; ++slot) {
      const MemberClock clock = clock_of(slot);
      const auto own = [&](std::size_t word) {
        const Column all = blocks_->column(word);
        return Column{all.first + (all.varies ? slot * word_bytes : 0)};
      };
      if (!MemberClock::is_scale(clock.scale) || !Duration::from_nanoseconds(clock.now).valid() ||
          !are_sound_blocks(program_, own, 1, clock.now))
        return false;
    }
    return true;
  }

  // Frees the Extras, and so the observers, of the members that the snapshot lacks.
  void drop_strangers(Chunk& chunk) const {
    for (MemberSlot slot = 0; !chunk.extras.empty() && slot < chunk.extent; ++slot)
      if (chunk.extras[slot] != nullptr &&
          (slot >= extent_ || !occupied(slot) ||
           element<std::uint32_t>(generations_, slot) != chunk.generations[slot]))
        chunk.vacate(slot);
  }

  void copy_columns(Chunk& chunk) const {
    for (std::size_t slot = extent_; slot < chunk.extent; ++slot) {
      chunk.group_of[slot] = Chunk::vacant;
      chunk.generations[slot] = 0;
      std::fill_n(chunk.blocks + slot * chunk.block_words, chunk.block_words, 0);  // no later times
      if (!chunk.due.empty()) chunk.due[slot] = never;
    }
    if (!program_.has_timers) chunk.due.clear();

    chunk.now = chunk.before = now_;
    chunk.extent = extent_;
    chunk.clocks.clear();
    for (MemberSlot slot = 0; clocks_ != nullptr && slot < static_cast<MemberSlot>(extent_); ++slot)
      chunk.set_clock(slot, clock_of(slot));
    std::memcpy(chunk.group_of.data(), group_of_, extent_ * sizeof chunk.group_of[0]);
    std::memcpy(chunk.generations.data(), generations_, extent_ * sizeof chunk.generations[0]);
    if (blocks_) blocks_->unpack(chunk.blocks);
    chunk.groups.resize(group_count_);
    for (std::size_t at = 0; at < group_count_; ++at) chunk.groups[at].node = groups_[at].node;
    chunk.regroup();
  }

  SnapshotReader& in_;
  const ProgramData& program_;
  std::int64_t now_;
  std::size_t extent_;
  std::size_t group_count_;
  const std::byte* group_of_;
  const std::byte* generations_;
  const std::byte* due_;
  const std::byte* clocks_ = nullptr;
  bool has_same_guards_;
  std::optional<PackedBlocks> blocks_;
  std::array<SavedGroup, most_groups + 1> groups_;
};

// Observers are told once the whole crowd is in place, since they may look at any of it.
void finish_members(CrowdData& crowd, Objects objects) {
  CrowdCall call(crowd, objects);
  for (Chunk* const part : crowd.chunks) {
    Chunk& chunk = *part;
    point_at(chunk, objects);
    for (MemberSlot slot = 0; !chunk.extras.empty() && slot < chunk.extent; ++slot) {
      if (!chunk.occupied(slot) || chunk.extras[slot] == nullptr) continue;
      Instance member = chunk.peek(slot);
      finish_restore(member, chunk.object_of(slot));
    }
  }
}

}  // namespace

std::size_t snapshot_size(const CrowdCore& core) {
  if (const char* why = why_unavailable(core))
    return refuse_call(*core.data().program, "snapshot", "busy", why);
  SnapshotSink sink;
  walk_crowd(core.data(), sink);
  return sink.size();
}

std::size_t write_snapshot(const CrowdCore& core, std::span<std::byte> buffer) {
  const ProgramData& program = *core.data().program;
  if (const char* why = why_unavailable(core)) return refuse_call(program, "snapshot", "busy", why);
  SnapshotSink sink(buffer);
  walk_crowd(core.data(), sink);
  return close_snapshot(sink, SnapshotKind::crowd, program);
}

Outcome restore(CrowdCore& core, Objects objects, std::span<const std::byte> bytes) {
  CrowdData& crowd = core.data();
  const ProgramData& program = *crowd.program;
  if (const char* why = why_unavailable(core))
    return refuse_call(program, "restore", "busy", why), Outcome::refused;
  SnapshotReader in(bytes, SnapshotKind::crowd, program.fingerprint);
  const Word64 seed = in.word();
  const std::size_t count = in.at_most(most_chunks, "it has too many parts");
  in.check(count > 0, "it has no parts");
  const WordReader chunks = in;
  for (std::size_t at = 0; at < count && in.ok(); ++at)
    ChunkReader(in, program).check(objects.count - std::min(objects.count, at * chunk_size));
  if (!in.check_end())
    return refuse_call(program, "restore", "bad-snapshot", in.fault()), Outcome::refused;

  crowd.seed = seed;
  crowd.grow(count);
  for (; crowd.chunks.size() > count; crowd.chunks.pop_back())
    crowd.chunks.get_allocator().delete_object(crowd.chunks.back());
  crowd.chunks.back()->next = nullptr;
  crowd.first_with_room = 0;
  in.rewind(chunks);
  for (Chunk* chunk : crowd.chunks) ChunkReader(in, program).apply(*chunk);
  finish_members(crowd, objects);
  return Outcome::ok;
}

}  // namespace strata::detail::inline snapshot
