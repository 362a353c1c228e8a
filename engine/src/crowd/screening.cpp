#include "crowd/screening.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

#include "crowd/group_guards.hpp"
#include "crowd/processor.hpp"
#include "runtime/storage.hpp"

namespace strata::detail {
namespace {

static_assert(abreast <= Chunk::overrun);

// One for each place in `Chunk::order`: all bits are set if that member is at rest, else none.
using Mark = std::uint32_t;
constexpr Mark mark_for(bool rests) { return 0U - static_cast<Mark>(rests); }
constexpr std::size_t marks_per_mask = 64;

// All bits for each word that leaves the wire alone. Not all processors compare vectors of unsigned
// numbers, so both sides are moved by half the range.
Words leaving_alone(const Tripwire& wire, Words words) {
  constexpr std::uint32_t half = 1U << 31;
  return greater(words - (wire.first + half), static_cast<std::int32_t>(wire.width + half));
}

// It may go on into the next group, whose marks are set after these.
template <std::size_t Wires>
void mark_tripped(const Chunk& chunk, const Group group, Lookahead& lookahead, Mark* marks) {
  Lookahead ahead = lookahead;  // so that it stays in registers
  const auto* const objects = static_cast<const std::byte*>(chunk.objects);
  const std::size_t stride = chunk.object_bytes;
  const Screen screen = group.node->screen;
  const Seat* const seats = chunk.members_of(group).data();
  for (std::size_t at = 0, count = group.listed; at < count; at += abreast) {
    Words rests = ~Words{};
    for (const Tripwire& wire : std::span(screen.wires.data(), Wires)) {
      const auto words = [&]<class Member>(Member /*zero*/) {
        return make_words([&](std::size_t lane) -> std::uint32_t {
          return load_as<Member>(objects + wire.offset, seats[at + lane] * stride);
        });
      };
      rests &=
          leaving_alone(wire, wire.bytes == 1 ? words(std::uint8_t{}) : words(std::uint32_t{}));
    }
    std::memcpy(marks + at, &rests, sizeof rests);
    ahead.ask_for_a_line();
  }
  lookahead = ahead;
}

void mark_tested(const Chunk& chunk, const Group& group, Mark* marks) {
  const std::span<const Seat> seats = chunk.members_of(group);
  Numbers passing;
  bool joined = false;
  for (const Test& test : group.node->screen_tests) {
    if (!std::exchange(joined, test.with_next)) std::fill_n(passing.begin(), seats.size(), 1);
    keep_passing(chunk, seats, test, passing);
    for (std::size_t at = 0; !joined && at < seats.size(); ++at)
      marks[at] &= static_cast<Mark>(static_cast<std::int32_t>(passing[at]) - 1);
  }
}

void mark_group(const Chunk& chunk, const Group& group, Lookahead& ahead, Mark* marks) {
  const Node& node = *group.node;
  const bool all = runs_alone(chunk.program, node) || node.screen.is_open();
  const std::size_t wires = node.screen.used();
  if (all || wires == 0) {
    std::fill_n(marks, group.listed, mark_for(!all));
  } else {
    constexpr std::array<decltype(&mark_tripped<1>), Screen::capacity> by_count{
        mark_tripped<1>, mark_tripped<2>, mark_tripped<3>, mark_tripped<4>};
    by_count[wires - 1](chunk, group, ahead, marks);
  }
  if (!all && !node.screen_tests.empty()) mark_tested(chunk, group, marks);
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
    if (group.count > 0 && (node.screen.used() > 0 || node.screen.is_open() ||
                            !node.screen_tests.empty() || runs_alone(chunk.program, node)))
      return &node;
  }
  return nullptr;
}

std::size_t screen_members(Chunk& chunk, Lookahead& ahead, SeatList& tripped) {
  chunk.sort();
  std::array<Mark, chunk_size + marks_per_mask> marks;
  for (const Group& group : std::span(chunk.groups).subspan(1))
    mark_group(chunk, group, ahead, &marks[group.listed_from]);
  std::fill_n(&marks[chunk.size()], marks_per_mask, mark_for(true));

  Seat* end = tripped.data();
  for (std::size_t first = 0, size = chunk.size(); first < size; first += marks_per_mask)
    for (std::uint64_t mask = restless_among(&marks[first]); mask != 0; mask &= mask - 1)
      *end++ = chunk.order[first + static_cast<std::size_t>(std::countr_zero(mask))];
  return static_cast<std::size_t>(end - tripped.data());
}

}  // namespace strata::detail
