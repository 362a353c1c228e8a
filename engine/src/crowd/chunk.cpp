#include "crowd/chunk.hpp"

#include <algorithm>
#include <bit>

#include "runtime/run.hpp"

namespace strata::detail {
namespace {

bool holds_state(const Instance& instance) {
  const Extras& extras = *instance.extras;
  const bool has_configuration =
      !instance.node->interned() && instance.node->status != Status::stopped;
  return has_configuration || !extras.timers.pending().empty() || !extras.external.empty() ||
         !extras.internal.empty() || !extras.buffered.empty() || !extras.strings.empty() ||
         !extras.children.empty() || !extras.observers.empty() || extras.serial != 0 ||
         extras.script != nullptr ||
         (instance.program->chart->keeps_event && extras.current.event != no_index);
}

std::size_t block_bytes(const ProgramData& program) {
  return chunk_size * program.layout.initial.size() * sizeof(std::uint64_t);
}

}  // namespace

Chunk::Chunk(const ProgramData& of, std::size_t first_index, std::int64_t time)
    : program(of),
      first(first_index),
      object_bytes(of.linkage->bindings.object_bytes),
      now(time),
      before(time),
      groups(1, Group{of.cache->stopped, chunk_size}, of.memory),
      due(of.has_timers ? chunk_size : 0, never, of.memory),
      extras(of.memory),
      memory(of.memory),
      inbox(&memory),
      group_slots_(of.memory) {
  if (block_bytes(program) > 0)
    blocks = static_cast<std::uint64_t*>(program.memory->allocate(block_bytes(program)));
  std::fill_n(blocks, block_bytes(program) / sizeof *blocks, 0);  // snapshots copy vacant ones too
  index_groups();
}

Chunk::~Chunk() {
  for (Extras* own : extras) destroy(program.memory, own);
  destroy(program.memory, spare_);
  destroy(program.memory, scratch_);
  if (blocks != nullptr) program.memory->deallocate(blocks, block_bytes(program));
}

Extras* Chunk::lend(Seat seat) {
  Extras* const own = extras_at(seat);
  Extras* const lent =
      own != nullptr ? std::exchange(extras[seat], nullptr) : std::exchange(spare_, nullptr);
  if (lent != nullptr && lent->scratch == nullptr) lent->scratch = std::exchange(scratch_, nullptr);
  return lent;
}

void Chunk::take_back(Extras* lent) {
  if (spare_ == nullptr) {
    spare_ = lent;
  } else {
    if (scratch_ == nullptr) scratch_ = std::exchange(lent->scratch, nullptr);
    destroy(program.memory, lent);
  }
}

void Chunk::put(Seat seat, const Instance& instance) {
  if (!occupied(seat) || groups[group_of[seat]].node != instance.node) move_to(seat, instance.node);
  if (!due.empty()) {
    due[seat] = earliest_due(instance);
    earliest = std::min(earliest, due[seat]);
  }
  if (instance.extras == nullptr) return;
  if (!holds_state(instance)) return take_back(instance.extras);
  extras.resize(chunk_size);
  extras[seat] = instance.extras;
  // Scratch memory stays with the chunk, for whichever member runs next.
  if (instance.extras->scratch != nullptr)
    destroy(program.memory,
            std::exchange(scratch_, std::exchange(instance.extras->scratch, nullptr)));
}

void Chunk::move_to(Seat seat, const Node* node) {
  const std::uint16_t group = node == nullptr ? vacant : group_for(node);
  --groups[group_of[seat]].count;
  ++groups[group].count;
  group_of[seat] = group;
  extent = std::max<std::size_t>(extent, seat + 1U);
  sorted = false;
}

void Chunk::regroup() {
  for (Group& group : groups) group = {group.node};
  groups[vacant].count = static_cast<std::uint16_t>(chunk_size - extent);
  for (std::size_t seat = 0; seat < extent; ++seat) ++groups[group_of[seat]].count;
  index_groups();
  sorted = false;
}

void Chunk::vacate(Seat seat) {
  move_to(seat, nullptr);
  ++generations[seat];
  if (!due.empty()) due[seat] = never;
  if (!extras.empty()) destroy(program.memory, std::exchange(extras[seat], nullptr));
}

Visit* Chunk::visit_of(Seat seat) const {
  Visit* visit = visits;
  while (visit != nullptr && (visit->seat != seat || visit->removed)) visit = visit->outer;
  return visit;
}

std::uint16_t Chunk::group_for(const Node* node) {
  const std::size_t mask = group_slots_.size() - 1;
  std::size_t slot = node->number & mask;
  for (; group_slots_[slot] != vacant; slot = (slot + 1) & mask)
    if (groups[group_slots_[slot]].node == node) return group_slots_[slot];

  // Lists in use refer to groups by number, so only one that has no list can be taken over.
  if (groups.size() > 3 * chunk_size) {
    const auto unused = std::find_if(groups.begin() + 1, groups.end(), [](const Group& group) {
      return group.count + group.listed == 0;
    });
    unused->node = node;
    index_groups();
    return static_cast<std::uint16_t>(unused - groups.begin());
  }
  const auto added = static_cast<std::uint16_t>(groups.size());
  groups.push_back({node});
  group_slots_[slot] = added;
  if (2 * groups.size() > group_slots_.size()) index_groups();
  return added;
}

void Chunk::index_groups() {
  group_slots_.assign(std::bit_ceil(4 * groups.size()), vacant);
  const std::size_t mask = group_slots_.size() - 1;
  for (std::size_t group = 1; group < groups.size(); ++group) {
    std::size_t slot = groups[group].node->number & mask;
    while (group_slots_[slot] != vacant) slot = (slot + 1) & mask;
    group_slots_[slot] = static_cast<std::uint16_t>(group);
  }
}

void Chunk::drop_empty_groups() {
  std::array<std::uint16_t, 3 * chunk_size + 1> renumbered;
  renumbered[vacant] = vacant;
  std::uint16_t kept = 1;
  for (std::size_t group = 1; group < groups.size(); ++group) {
    renumbered[group] = kept;
    if (groups[group].count > 0) groups[kept++] = groups[group];
  }
  groups.resize(kept);
  for (std::size_t seat = 0; seat < extent; ++seat) group_of[seat] = renumbered[group_of[seat]];
  index_groups();
}

void Chunk::sort() {
  if (std::exchange(sorted, true)) return;
  const auto used = std::count_if(groups.begin(), groups.end(),
                                  [](const Group& group) { return group.count > 0; });
  if (std::ssize(groups) > 2 * used + 32) drop_empty_groups();

  // A counting sort, whose counts are known already. The vacant seats come last.
  std::array<std::uint32_t, 3 * chunk_size + 1> next;
  std::uint16_t position = 0;
  for (std::size_t group = 1; group < groups.size(); ++group) {
    next[group] = groups[group].listed_from = position;
    groups[group].listed = groups[group].count;
    position = static_cast<std::uint16_t>(position + groups[group].count);
  }
  next[vacant] = position;
  for (std::size_t seat = 0; seat < extent; ++seat)
    order[next[group_of[seat]]++] = static_cast<Seat>(seat);
}

Visit::~Visit() {
  chunk.visits = outer;
  if (removed) {
    destroy(chunk.program.memory, instance.extras);
  } else {
    chunk.put(seat, instance);
    if (unsettled && !chunk.due.empty()) chunk.earliest = chunk.due[seat] = 0;
  }
}

}  // namespace strata::detail
