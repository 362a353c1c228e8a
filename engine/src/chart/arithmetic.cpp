#include "chart/arithmetic.hpp"

#include <cstdint>

namespace strata::detail::inline chart {
namespace {

struct Signed {
  explicit Signed(Value value)
      : negative(value.number() < 0), size(static_cast<std::uint64_t>(value.integer())) {
    if (negative) size = 0 - size;
  }

  bool negative;
  std::uint64_t size;
};

bool is_less(Signed a, Signed b) {
  return a.negative != b.negative ? a.negative : a.negative ? a.size > b.size : a.size < b.size;
}

std::optional<Value> sum(Signed a, Signed b) {
  if (a.negative != b.negative)
    return a.size >= b.size ? make_integer(a.negative, a.size - b.size)
                            : make_integer(b.negative, b.size - a.size);
  if (a.size > UINT64_MAX - b.size) return std::nullopt;
  return make_integer(a.negative, a.size + b.size);
}

}  // namespace

// Two ints that round to the same double differ in their low bits, if at all.
bool compare(Op op, Value left, Value right) {
  if (op >= Op::equal) return (left == right) == (op == Op::equal);
  if (left.is_text()) return ordered(op, left.text(), right.text());
  if (left.number() != right.number() || left.type() != right.type())
    return ordered(op, left.number(), right.number());
  return ordered(op, static_cast<std::uint64_t>(left.integer()),
                 static_cast<std::uint64_t>(right.integer()));
}

std::optional<Value> apply_exactly(Op op, Value a, Value b) {
  if (!is_exact_integer(a) || !is_exact_integer(b)) return std::nullopt;
  const Signed left(a);
  Signed right(b);
  switch (op) {
    case Op::subtract:
      right.negative = !right.negative;
      return sum(left, right);
    case Op::add:
      return sum(left, right);
    case Op::multiply:
      if (right.size != 0 && left.size > UINT64_MAX / right.size) return std::nullopt;
      return make_integer(left.negative != right.negative, left.size * right.size);
    case Op::remainder:
      if (right.size == 0) return std::nullopt;
      return make_integer(left.negative, left.size % right.size);
    default:
      return is_less(left, right) == (op == Op::min) ? a : b;
  }
}

}  // namespace strata::detail::inline chart
