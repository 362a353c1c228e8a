// Exact arithmetic on ints, which doubles would round beyond 2^53.
#pragma once

#include <cmath>
#include <optional>

#include "base/integers.hpp"
#include "chart/expr.hpp"

namespace strata::detail::inline chart {

/// `a op b` for add, subtract, multiply, remainder, min and max. Nothing if an operand is no exact
/// int, or if the result is none.
std::optional<Value> apply_exactly(Op op, Value a, Value b);
/// The result of arithmetic that has no exact one. It is out of the range of every variable.
inline Value inexact_integer(double rounded) {
  const bool seems_exact = rounded >= -0x1p63 && rounded < 0x1p64 && is_wide(rounded);
  return {Type::integer, seems_exact ? std::copysign(0x1p64, rounded) : rounded};
}

/// Of an int or a float.
inline Value negated(Value number) {
  if (number.type() != Type::integer) return -number.number();
  return apply_exactly(Op::subtract, 0, number).value_or(Value(Type::integer, -number.number()));
}

}  // namespace strata::detail::inline chart
