#include "crowd/filtering.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

#include "crowd/group_guards.hpp"

namespace strata::detail::inline crowd {
namespace {

static_assert(abreast <= Chunk::overrun);

// One for each place in `Chunk::order`: all bits are set if that member is at rest, else none.
using Mark = std::uint32_t;
constexpr Mark mark_for(bool rests) { return 0U - static_cast<Mark>(rests); }
constexpr std::size_t marks_per_mask = 64;

// Gives all ones for each word that is outside the range, and zero for the others. Not all
// processors compare vectors of unsigned numbers, so both sides are shifted to be signed.
Words outside(const RangeTest& range, Words words) {
  constexpr std::uint32_t half = 1U << 31;
  return greater(words - (range.first + half), static_cast<std::int32_t>(range.width + half));
}

// It may go on into the next group, whose marks are set after these.
template <std::size_t Ranges>
void mark_by_ranges(const Chunk& chunk, const Group group, Lookahead& lookahead, Mark* marks) {
  Lookahead ahead = lookahead;  // so that it stays in registers
  const auto* const objects = static_cast<const std::byte*>(chunk.objects);
  const std::size_t stride = chunk.object_bytes;
  const GuardFilter guard_filter = group.node->guard_filter;
  const MemberSlot* const slots = chunk.members_of(group).data();
  for (std::size_t at = 0, count = group.listed; at < count; at += abreast) {
    Words rests = ~Words{};
    for (const RangeTest& range : std::span(guard_filter.ranges.data(), Ranges)) {
      const auto words = [&]<class Member>(Member /*zero*/) {
        return make_words([&](std::size_t lane) -> std::uint32_t {
          return load_as<Member>(objects + range.offset, slots[at + lane] * stride);
        });
      };
      rests &= outside(range, range.bytes == 1 ? words(std::uint8_t{}) : words(std::uint32_t{}));
    }
    std::memcpy(marks + at, &rests, sizeof rests);
    ahead.ask_for_a_line();
  }
  lookahead = ahead;
}

void mark_by_other_tests(const Chunk& chunk, const Group& group, Mark* marks) {
  const std::span<const MemberSlot> slots = chunk.members_of(group);
  Numbers passing;
  bool joined = false;
  for (const Test& test : group.node->other_tests) {
    if (!std::exchange(joined, test.with_next)) std::fill_n(passing.begin(), slots.size(), 1);
    keep_passing(chunk, slots, test, passing);
    for (std::size_t at = 0; !joined && at < slots.size(); ++at)
      marks[at] &= static_cast<Mark>(static_cast<std::int32_t>(passing[at]) - 1);
  }
}

void mark_group(const Chunk& chunk, const Group& group, Lookahead& ahead, Mark* marks) {
  STRATA_ASSERT(chunk.sorted && group.listed == group.count);
  const Node& node = *group.node;
  const bool all = runs_alone(chunk.program, node) || node.guard_filter.is_open();
  const std::size_t ranges = node.guard_filter.used();
  if (all || ranges == 0) {
    std::fill_n(marks, group.listed, mark_for(!all));
  } else {
    constexpr std::array<decltype(&mark_by_ranges<1>), GuardFilter::capacity> by_count{
        mark_by_ranges<1>, mark_by_ranges<2>, mark_by_ranges<3>, mark_by_ranges<4>};
    by_count[ranges - 1](chunk, group, ahead, marks);
  }
  if (!all && !node.other_tests.empty()) mark_by_other_tests(chunk, group, marks);
}

// A bit for each of 32 marks.
std::uint32_t bits_of(const Mark* marks) {
  Words bits{};
  for (std::size_t at = 0; at < 32; at += abreast)
    bits |= load_as<Words>(marks + at, 0) &
            make_words([&](std::size_t lane) { return 1U << (at + lane); });
  return union_of(bits);
}

std::uint64_t restless_among(const Mark* marks) {
  return ~(bits_of(marks) | std::uint64_t{bits_of(marks + 32)} << 32);
}

}  // namespace

const Node* first_polled(const Chunk& chunk) {
  for (const Group& group : chunk.groups) {
    const Node& node = *group.node;
    if (group.count > 0 && (node.guard_filter.used() > 0 || node.guard_filter.is_open() ||
                            !node.other_tests.empty() || runs_alone(chunk.program, node)))
      return &node;
  }
  return nullptr;
}

std::size_t filter_members(Chunk& chunk, Lookahead& ahead, SlotList& passed) {
  chunk.sort();
  std::array<Mark, chunk_size + marks_per_mask> marks;
  for (const Group& group : std::span(chunk.groups).subspan(1))
    mark_group(chunk, group, ahead, &marks[group.listed_from]);
  std::fill_n(&marks[chunk.size()], marks_per_mask, mark_for(true));

  MemberSlot* end = passed.data();
  for (std::size_t first = 0, size = chunk.size(); first < size; first += marks_per_mask)
    for (std::uint64_t mask = restless_among(&marks[first]); mask != 0; mask &= mask - 1)
      *end++ = chunk.order[first + static_cast<std::size_t>(std::countr_zero(mask))];
  return static_cast<std::size_t>(end - passed.data());
}

}  // namespace strata::detail::inline crowd
