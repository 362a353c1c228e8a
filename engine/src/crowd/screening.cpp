#include "crowd/screening.hpp"

#include <algorithm>
#include <span>

#include "runtime/quick_test.hpp"

namespace strata::detail {
namespace {

using Marks = std::array<std::uint8_t, chunk_size>;
using Numbers = std::array<double, chunk_size>;

// Makes one test for all the members of a group.
class GroupTest {
 public:
  GroupTest(const Chunk& chunk, const Group& group, Marks& marks)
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
    const std::span<const Seat> seats = seats_;
    std::uint8_t* const marks = marks_.data();
    for (std::size_t at = 0; at < seats.size(); ++at)
      marks[seats[at]] |= static_cast<std::uint8_t>(inside(at) != negated);
  }

  const Chunk& chunk_;
  std::span<const Seat> seats_;
  Marks& marks_;
};

// One pass in memory order, with each member's wires looked up by its group.
template <std::size_t Wires, class Marked>
std::size_t list_tripped(const Chunk& chunk, SeatList& tripped, Marked marked) {
  // Objects shorter than a word have no wires that read anything.
  const std::uint32_t blank = 0;
  const bool readable = chunk.object_bytes >= sizeof blank;
  const auto* object =
      static_cast<const std::byte*>(readable ? chunk.objects : static_cast<const void*>(&blank));
  const std::size_t stride = readable ? chunk.object_bytes : 0;
  const Screen* const screens = chunk.screens.data();
  const std::size_t end = std::min(chunk.extent, chunk.object_count);
  std::size_t count = 0;
#pragma GCC unroll 4
  for (std::size_t seat = 0; seat < end; ++seat, object += stride) {
    tripped[count] = static_cast<Seat>(seat);
    count +=
        static_cast<std::size_t>(screens[chunk.group_of[seat]].trips<Wires>(object)) | marked(seat);
  }
  return count;
}

template <class Marked>
std::size_t list_tripped(const Chunk& chunk, SeatList& tripped, std::size_t wires, Marked marked) {
  if (wires == 0) return list_tripped<0>(chunk, tripped, marked);
  return wires <= 2 ? list_tripped<2>(chunk, tripped, marked)
                    : list_tripped<Screen::capacity>(chunk, tripped, marked);
}

}  // namespace

std::size_t screen_members(Chunk& chunk, SeatList& tripped) {
  chunk.tidy();
  std::size_t wires = 0;
  bool has_tests = false;
  for (std::size_t at = 1; at < chunk.groups.size(); ++at) {
    if (chunk.groups[at].count == 0) continue;
    wires = std::max(wires, chunk.screens[at].used());
    has_tests = has_tests || !chunk.groups[at].node->screen_tests.empty();
  }
  if (!has_tests)
    return wires == 0
               ? 0
               : list_tripped(chunk, tripped, wires, [](std::size_t /*seat*/) { return 0U; });

  chunk.sort();
  Marks marks{};
  for (const Group& group : chunk.groups)
    for (const Test& test : group.node->screen_tests)
      GroupTest(chunk, group, marks).mark_passing(test);
  return list_tripped(chunk, tripped, wires, [&](std::size_t seat) { return marks[seat]; });
}

}  // namespace strata::detail
