#include "crowd/chunk.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/text.hpp"
#include "crowd/listing.hpp"
#include "machine/calls.hpp"

namespace strata::detail::inline crowd {
namespace {

bool holds_state(const Instance& instance) {
  const Extras& extras = *instance.extras;
  const bool has_configuration =
      !instance.node->interned() && instance.node->status != MachineStatus::stopped;
  return has_configuration || has_growing_state(instance) || is_observed(instance) ||
         !extras.internal.empty() || !extras.buffered.empty();
}

std::size_t block_bytes(const ProgramData& program) {
  return chunk_size * program.layout.initial.size() * sizeof(std::uint64_t);
}

}  // namespace

Chunk::Chunk(const ProgramData& of, std::size_t first_index, std::int64_t time)
    : program(of),
      first(first_index),
      object_bytes(of.object_bytes),
      block_words(of.layout.initial.size()),
      now(time),
      before(time),
      groups(1, Group{of.cache->stopped, chunk_size}, of.memory),
      due(of.memory),
      earliest(of.memory),
      extras(of.memory),
      clocks(of.memory),
      memory(of.memory),
      inbox(&memory),
      delivering(&memory),
      joined(of.memory),
      rounds(of.memory),
      group_slots_(of.memory) {
  blocks = static_cast<std::uint64_t*>(program.memory->allocate(block_bytes(program)));
  std::fill_n(blocks, block_bytes(program) / sizeof *blocks, 0);  // snapshots copy vacant ones too
  if (program.has_timers) make_room_for_timers();
  index_groups();
}

Chunk::~Chunk() {
  STRATA_ASSERT(scopes == nullptr);
  for (Extras* own : extras) destroy(program.memory, own);
  destroy(program.memory, spare_);
  destroy(program.memory, scratch_);
  program.memory->deallocate(blocks, block_bytes(program));
}

Duration MemberClock::scaled(Duration dt) const {
  if (scale == 1) return dt;
  const double exact = std::min(static_cast<double>(dt.nanoseconds()) * scale, 0x1p61);
  return Duration::from_nanoseconds(std::llround(exact));
}

void Chunk::set_clock(MemberSlot slot, const MemberClock& clock) {
  if (clocks.empty() && clock.now == now && clock.scale == 1) return;
  clocks.resize(chunk_size, {now, 1, before});
  clocks[slot] = clock;
}

void Chunk::advance(Duration dt) {
  before = now;
  now += dt.nanoseconds();
  for (MemberClock& clock : std::span(clocks).first(std::min(extent, clocks.size()))) {
    clock.before = clock.now;
    clock.now = std::min(clock.now + clock.scaled(dt).nanoseconds(), Duration::max_nanoseconds);
    clock.is_paused = clock.scale == 0;
  }
}

Extras* Chunk::lend_own(MemberSlot slot) {
  Extras* const own = std::exchange(extras[slot], nullptr);
  if (own->scratch == nullptr) own->scratch = std::exchange(scratch_, nullptr);
  return own;
}

void Chunk::take_back(MemberSlot slot, const Instance& instance) {
  Extras* const lent = instance.extras;
  lent->asked_for = holds_state(instance);
  if (!lent->asked_for && spare_ == nullptr) {
    spare_ = lent;
    return;
  }
  // Scratch memory stays with the chunk, for whichever member runs next.
  if (lent->scratch != nullptr)
    destroy(program.memory, std::exchange(scratch_, std::exchange(lent->scratch, nullptr)));
  if (!lent->asked_for) return destroy(program.memory, lent);
  extras.resize(chunk_size);
  STRATA_ASSERT(extras[slot] == nullptr);
  extras[slot] = lent;
  if (!due.empty() || lent->timers.empty()) return;
  make_room_for_timers();  // they were sent before the chart was edited
  note_due(slot, instance.wake);
}

void Chunk::make_room_for_timers() {
  due.assign(chunk_size, never);
  earliest.assign(chunk_size / row_size, never);
}

void Chunk::regroup() {
  for (Group& group : groups) group = {group.node};
  groups[vacant].count = static_cast<std::uint16_t>(chunk_size - extent);
  for (std::size_t slot = 0; slot < extent; ++slot) ++groups[group_of[slot]].count;
  index_groups();
  sorted = false;
}

void Chunk::vacate(MemberSlot slot) {
  STRATA_ASSERT(occupied(slot));
  join(slot, vacant);
  ++generations[slot];
  if (!due.empty()) due[slot] = never;
  if (!extras.empty()) destroy(program.memory, std::exchange(extras[slot], nullptr));
}

void Chunk::take_over(MemberSlot slot, Chunk& from, MemberSlot old) {
  STRATA_ASSERT(!occupied(slot) && from.occupied(old) && from.now == now);
  const Instance member = from.peek(old);
  extent = std::max<std::size_t>(extent, slot + 1U);
  std::copy_n(member.block, block_words, block_of(slot));
  move_to(slot, member.node);
  set_clock(slot, from.clock_of(old));
  if (due.empty() && member.wake != never) make_room_for_timers();
  if (!due.empty()) note_due(slot, member.wake);
  if (member.extras != nullptr) {
    extras.resize(chunk_size);
    extras[slot] = std::exchange(from.extras[old], nullptr);
  }
  from.vacate(old);
}

MemberScope* Chunk::scope_of(MemberSlot slot) const {
  MemberScope* scope = scopes;
  while (scope != nullptr && (scope->slot != slot || scope->removed)) scope = scope->outer;
  return scope;
}

std::uint16_t Chunk::group_for(const Node* node) {
  std::size_t slot = node->number & slot_mask_;
  for (; group_slots_[slot] != vacant; slot = (slot + 1) & slot_mask_)
    if (groups[group_slots_[slot]].node == node) return group_slots_[slot];

  // Lists in use refer to groups by number, so only one that has no list can be taken over.
  if (groups.size() == most_groups) {
    const auto unused = std::find_if(groups.begin() + 1, groups.end(), [](const Group& group) {
      return group.count + group.listed == 0;
    });
    STRATA_ASSERT(unused != groups.end());
    unused->node = node;
    index_groups();
    return static_cast<std::uint16_t>(unused - groups.begin());
  }
  const auto added = static_cast<std::uint16_t>(groups.size());
  groups.push_back({node});
  tidy_ = false;
  group_slots_[slot] = added;
  if (2 * groups.size() > group_slots_.size()) index_groups();
  return added;
}

void Chunk::index_groups() {
  tidy_ = false;
  group_slots_.assign(std::bit_ceil(4 * groups.size()), vacant);
  slot_mask_ = group_slots_.size() - 1;
  for (std::size_t group = 1; group < groups.size(); ++group) {
    std::size_t slot = groups[group].node->number & slot_mask_;
    while (group_slots_[slot] != vacant) slot = (slot + 1) & slot_mask_;
    group_slots_[slot] = static_cast<std::uint16_t>(group);
  }
}

void Chunk::tidy() {
  if (tidy_) return;
  // Empty groups stay for their next member, until they are many.
  const auto used = std::count_if(groups.begin(), groups.end(),
                                  [](const Group& group) { return group.count > 0; });
  const bool drops_empty = std::ssize(groups) > 2 * used + 32;
  std::array<std::uint16_t, most_groups> renumbered;
  for (std::size_t group = 0; group < groups.size(); ++group)
    groups[group].listed_from = static_cast<std::uint16_t>(group);
  if (drops_empty)
    groups.erase(std::remove_if(groups.begin() + 1, groups.end(),
                                [](const Group& group) { return group.count == 0; }),
                 groups.end());
  std::sort(groups.begin() + 1, groups.end(), [](const Group& a, const Group& b) {
    const ConstConfiguration left = a.node->configuration;
    const ConstConfiguration right = b.node->configuration;
    return std::lexicographical_compare(left.begin(), left.end(), right.begin(), right.end());
  });
  for (std::size_t group = 0; group < groups.size(); ++group)
    renumbered[groups[group].listed_from] = static_cast<std::uint16_t>(group);
  for (std::size_t slot = 0; slot < extent; ++slot) group_of[slot] = renumbered[group_of[slot]];
  index_groups();
  tidy_ = true;
  sorted = false;
}

void Chunk::sort() {
  tidy();
  if (std::exchange(sorted, true)) return;

  std::uint16_t position = 0;
  for (Group& group : std::span(groups).subspan(1)) {
    group.listed_from = position;
    group.listed = group.count;
    position = static_cast<std::uint16_t>(position + group.count);
  }
  STRATA_ASSERT(position == size());
  list_members(*this);
  std::fill_n(&order[position], overrun, order[0]);
}

}  // namespace strata::detail::inline crowd
