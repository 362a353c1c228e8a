#include "crowd/group_guards.hpp"

#include "code/script_host.hpp"
#include "plan/quick_test.hpp"
#include "strata/detail/adapters.hpp"

namespace strata::detail::inline crowd {
namespace {

void gather(const Chunk& chunk, std::span<const MemberSlot> slots, const Operand& operand,
            Numbers& numbers) {
  const void* const base = operand.in_block ? chunk.blocks : chunk.objects;
  const std::size_t stride =
      operand.in_block ? chunk.block_words * sizeof(std::uint64_t) : chunk.object_bytes;
  with_type(operand.storage, [&](auto zero) {
    for (std::size_t at = 0; at < slots.size(); ++at)
      numbers[at] =
          static_cast<double>(load_as<decltype(zero)>(base, slots[at] * stride + operand.offset));
  });
}

// `choose(at, inside, outside)` gives one of the two.
template <class Choose>
void keep(std::size_t count, bool negated, Numbers& passing, Choose choose) {
  const double inside = negated ? 0 : 1;
  for (std::size_t at = 0; at < count; ++at) passing[at] *= choose(at, inside, 1 - inside);
}

// Each operator gets a loop of its own.
template <Op... Ops>
void keep_ordered(std::size_t count, const Test& test, const Numbers& left, const Numbers& right,
                  Numbers& passing) {
  const auto keep_if = [&]<Op One>() {
    if (test.op != One) return;
    keep(count, test.negated, passing, [&](std::size_t at, double inside, double outside) {
      return ordered(One, left[at], right[at]) ? inside : outside;
    });
  };
  (keep_if.template operator()<Ops>(), ...);
}

}  // namespace

void keep_passing(const Chunk& chunk, std::span<const MemberSlot> slots, const Test& test,
                  Numbers& passing) {
  Numbers left;
  if (test.kind == DecisionKind::alarm) {
    for (std::size_t at = 0; at < slots.size(); ++at)
      left[at] = static_cast<double>(
          load_as<std::int64_t>(chunk.block_of(slots[at]), test.left.offset) - chunk.before);
    return keep(slots.size(), test.negated, passing,
                [&](std::size_t at, double inside, double outside) {
                  return left[at] <= 0 ? inside : outside;
                });
  }
  gather(chunk, slots, test.left, left);
  if (test.kind != DecisionKind::two_numbers)
    return keep(
        slots.size(), test.negated, passing,
        [&, low = test.low, high = test.high](std::size_t at, double inside, double outside) {
          const double unless_low = left[at] <= high ? inside : outside;
          return left[at] >= low ? unless_low : outside;
        });
  Numbers right;
  gather(chunk, slots, test.right, right);
  Numbers& wider = test.left.storage == Storage::f32 ? right : left;
  for (std::size_t at = 0; test.in_f32 && at < slots.size(); ++at) wider[at] = to_f32(wider[at]);
  keep_ordered<Op::less, Op::less_equal, Op::greater, Op::greater_equal, Op::equal, Op::not_equal>(
      slots.size(), test, left, right, passing);
}

}  // namespace strata::detail::inline crowd
