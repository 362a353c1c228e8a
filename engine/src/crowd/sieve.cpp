#include "crowd/sieve.hpp"

namespace strata::detail {
namespace {

constexpr std::size_t deepest_split = 32;

bool is_idle(const Decision* decision) {
  return decision != nullptr && decision->test.kind == DecisionKind::idle;
}

const Decision* after(Miss miss) {
  return miss.fork->edges[static_cast<std::size_t>(miss.answer)].load(std::memory_order_acquire);
}

const Decision* skip_timers(const Decision* decision, Miss& miss) {
  while (decision != nullptr && decision->test.fires_on_time) {
    miss = {static_cast<const Fork*>(decision), Answer::no};
    decision = after(miss);
  }
  return decision;
}

// Puts those outside the range first, and returns how many they are.
template <class Inside>
std::size_t partition(std::span<const Seat> seats, std::span<Seat> out, Inside inside) {
  Seat* low = out.data();
  Seat* high = low + out.size() - 1;
  for (const Seat seat : seats) {
    *low = *high = seat;
    const std::size_t in = inside(seat) ? 1 : 0;
    low += 1 - in;
    high -= in;
  }
  return static_cast<std::size_t>(low - out.data());
}

template <class M>
std::size_t split_by(const Test test, const std::byte* base, std::size_t stride,
                     std::span<const Seat> seats, std::span<Seat> out) {
  return partition(seats, out, [&](Seat seat) { return in_range<M>(test, base + seat * stride); });
}

}  // namespace

bool needs_polling(const Node& node) {
  Miss miss;
  return node.has_eventless &&
         !is_idle(skip_timers(node.eventless.load(std::memory_order_acquire), miss));
}

void Sieve::sift(const Group& group) {
  sift(chunk_.members_of(group), group.listed_from,
       group.node->eventless.load(std::memory_order_acquire), {}, 0);
}

// `seats` has the range of each buffer that starts at `from` to itself.
void Sieve::sift(std::span<const Seat> seats, std::size_t from, const Decision* decision, Miss miss,
                 std::size_t depth) {
  while (!seats.empty() && !is_idle(decision = skip_timers(decision, miss))) {
    if (decision == nullptr || decision->test.kind == DecisionKind::plan ||
        decision->test.kind == DecisionKind::question || depth == deepest_split)
      return movers_.push_back({seats, decision, miss});

    const Fork& fork = *static_cast<const Fork*>(decision);
    const std::span<Seat> out(buffers_[depth++ % 2].data() + from, seats.size());
    const std::size_t outside = split(fork.test, seats, out);
    const auto answer = [&](bool inside) {
      return Miss{&fork, static_cast<Answer>(inside != fork.test.negated)};
    };
    if (outside < out.size())
      sift(out.subspan(outside), from + outside, after(answer(true)), answer(true), depth);
    seats = out.first(outside);
    miss = answer(false);
    decision = after(miss);
  }
}

std::size_t Sieve::split(const Test& test, std::span<const Seat> seats, std::span<Seat> out) const {
  const auto* objects = static_cast<const std::byte*>(chunk_.objects);
  const auto* blocks = reinterpret_cast<const std::byte*>(chunk_.blocks);
  const std::size_t block_bytes = chunk_.program.layout.initial.size() * sizeof(std::uint64_t);
  switch (test.kind) {
    case DecisionKind::member_bool:
      return split_by<bool>(test, objects, chunk_.object_bytes, seats, out);
    case DecisionKind::member_i32:
      return split_by<std::int32_t>(test, objects, chunk_.object_bytes, seats, out);
    case DecisionKind::member_f32:
      return split_by<float>(test, objects, chunk_.object_bytes, seats, out);
    case DecisionKind::member_f64:
      return split_by<double>(test, objects, chunk_.object_bytes, seats, out);
    case DecisionKind::block_f64:
      return split_by<double>(test, blocks, block_bytes, seats, out);
    default:
      return partition(seats, out, [&](Seat seat) {
        return static_cast<std::int64_t>(chunk_.block_of(seat)[test.offset]) <= chunk_.now;
      });
  }
}

}  // namespace strata::detail
