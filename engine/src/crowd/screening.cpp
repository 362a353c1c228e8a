#include "crowd/screening.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

#include "crowd/processor.hpp"
#include "runtime/quick_test.hpp"

namespace strata::detail {
namespace {

static_assert(abreast <= Chunk::overrun);

// One for each place in `Chunk::order`: all bits are set if that member is at rest, else none.
using Mark = std::uint32_t;
constexpr Mark mark_for(bool rests) { return 0U - static_cast<Mark>(rests); }
constexpr std::size_t marks_per_mask = 64;

using Numbers = std::array<double, chunk_size>;

// Makes one test for all the members of a group.
class GroupTest {
 public:
  GroupTest(const Chunk& chunk, const Group& group, Mark* marks)
      : chunk_(chunk), seats_(chunk.members_of(group)), marks_(marks) {}

  void mark_passing(const Test& test) const {
    if (test.kind == DecisionKind::alarm)
      return mark(test, [&](std::size_t at) {
        return load_as<std::int64_t>(chunk_.block_of(seats_[at]), test.left.offset) <= chunk_.now;
      });
    Numbers left;
    gather(test.left, left);
    if (test.kind != DecisionKind::two_numbers)
      return mark(test, [&, low = test.low, high = test.high](std::size_t at) {
        return std::min(left[at] >= low, left[at] <= high);
      });
    Numbers right;
    gather(test.right, right);
    mark(test, [&, op = test.op](std::size_t at) { return ordered(op, left[at], right[at]); });
  }

 private:
  void gather(const Operand& operand, Numbers& numbers) const {
    const void* const base = operand.in_block ? chunk_.blocks : chunk_.objects;
    const std::size_t stride =
        operand.in_block ? chunk_.block_words * sizeof(std::uint64_t) : chunk_.object_bytes;
    with_type(operand.storage, [&](auto zero) {
      for (std::size_t at = 0; at < seats_.size(); ++at)
        numbers[at] = static_cast<double>(
            load_as<decltype(zero)>(base, seats_[at] * stride + operand.offset));
    });
  }

  template <class Inside>
  void mark(const Test& test, Inside inside) const {
    const bool negated = test.negated;
    for (std::size_t at = 0; at < seats_.size(); ++at)
      marks_[at] &= mark_for(inside(at) == negated);
  }

  const Chunk& chunk_;
  std::span<const Seat> seats_;
  Mark* marks_;
};

// All bits for each word that leaves the wire alone. Not all processors compare vectors of unsigned
// numbers, so both sides are moved by half the range.
Words leaving_alone(const Tripwire& wire, Words words) {
  constexpr std::uint32_t half = 1U << 31;
  return greater((words & wire.mask) - (wire.first + half),
                 static_cast<std::int32_t>(wire.width + half));
}

// It may go on into the next group, whose marks are set after these. For each member it asks for an
// object of the next chunk, in the order of memory, which is the quickest.
template <std::size_t Wires>
void mark_tripped(const Chunk& chunk, const Group& group, Mark* marks) {
  const auto* const objects = static_cast<const std::byte*>(chunk.objects);
  const std::size_t stride = chunk.object_bytes;
  const Screen screen = group.node->screen;
  const Seat* const seats = chunk.members_of(group).data();
  std::size_t ahead = ((chunk.next != nullptr ? chunk_size : 0) + group.listed_from) * stride +
                      screen.wires[0].offset;
  for (std::size_t at = 0, count = group.listed; at < count; at += abreast) {
    Words rests = ~Words{};
    for (const Tripwire& wire : std::span(screen.wires.data(), Wires)) {
      const auto word = [&](std::size_t lane) {
        return load_as<std::uint32_t>(objects + wire.offset, seats[at + lane] * stride);
      };
      rests &= leaving_alone(wire, make_words(word));
    }
    std::memcpy(marks + at, &rests, sizeof rests);
    for (std::size_t lane = 0; lane < abreast; ++lane, ahead += stride) prefetch(objects, ahead);
  }
}

void mark_group(const Chunk& chunk, const Group& group, Mark* marks) {
  const Node& node = *group.node;
  const bool all = runs_alone(chunk.program, node) || node.screen.is_open();
  const std::size_t wires = node.screen.used();
  if (all || wires == 0) {
    std::fill_n(marks, group.listed, mark_for(!all));
  } else if (wires <= 2) {
    mark_tripped<2>(chunk, group, marks);
  } else {
    mark_tripped<Screen::capacity>(chunk, group, marks);
  }
  if (all) return;
  for (const Test& test : node.screen_tests) GroupTest(chunk, group, marks).mark_passing(test);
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

std::size_t screen_members(Chunk& chunk, SeatList& tripped) {
  const auto is_polled = [&](const Group& group) {
    const Node& node = *group.node;
    return group.count > 0 && (node.screen.wires[0] != Tripwire() || !node.screen_tests.empty() ||
                               runs_alone(chunk.program, node));
  };
  if (std::none_of(chunk.groups.begin(), chunk.groups.end(), is_polled)) return 0;
  chunk.sort();
  std::array<Mark, chunk_size + marks_per_mask> marks;
  for (const Group& group : std::span(chunk.groups).subspan(1))
    mark_group(chunk, group, &marks[group.listed_from]);
  std::fill_n(&marks[chunk.size()], marks_per_mask, mark_for(true));

  Seat* end = tripped.data();
  for (std::size_t first = 0, size = chunk.size(); first < size; first += marks_per_mask)
    for (std::uint64_t mask = restless_among(&marks[first]); mask != 0; mask &= mask - 1)
      *end++ = chunk.order[first + static_cast<std::size_t>(std::countr_zero(mask))];
  return static_cast<std::size_t>(end - tripped.data());
}

}  // namespace strata::detail
