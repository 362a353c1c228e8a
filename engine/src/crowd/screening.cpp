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

// Appends the members that trip a wire or are marked, and returns the new end of the list.
template <std::size_t Wires, class Marked>
Seat* list_tripped(const Chunk& chunk, const Group& group, Seat* end, Marked marked) {
  const auto* const objects = static_cast<const std::byte*>(chunk.objects);
  const std::size_t stride = chunk.object_bytes;
  const Screen screen = group.node->screen;
  for (const Seat seat : chunk.members_of(group)) {
    *end = seat;
    end += static_cast<std::size_t>(screen.trips<Wires>(objects + seat * stride)) | marked(seat);
  }
  return end;
}

template <class Marked>
Seat* list_tripped(const Chunk& chunk, const Group& group, Seat* end, Marked marked) {
  const std::size_t wires = group.node->screen.used();
  if (wires == 0) return list_tripped<0>(chunk, group, end, marked);
  return wires <= 2 ? list_tripped<2>(chunk, group, end, marked)
                    : list_tripped<Screen::capacity>(chunk, group, end, marked);
}

Seat* screen_group(const Chunk& chunk, const Group& group, Seat* end) {
  const Node& node = *group.node;
  const std::span<const Seat> members = chunk.members_of(group);
  if (runs_alone(chunk.program, node) || node.screen.is_open())
    return std::copy(members.begin(), members.end(), end);
  if (node.screen_tests.empty())
    return list_tripped(chunk, group, end, [](Seat /*seat*/) { return 0U; });
  Marks marks{};
  for (const Test& test : node.screen_tests) GroupTest(chunk, group, marks).mark_passing(test);
  return list_tripped(chunk, group, end, [&](Seat seat) { return marks[seat]; });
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
  Seat* end = tripped.data();
  for (const Group& group : chunk.groups)
    if (is_polled(group)) end = screen_group(chunk, group, end);
  return static_cast<std::size_t>(end - tripped.data());
}

}  // namespace strata::detail
