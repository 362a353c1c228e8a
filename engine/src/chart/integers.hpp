// Exact arithmetic on ints. A double holds them only up to 2^53, and the ids of entities are
// larger.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include "chart/expr.hpp"

namespace strata::detail {

/// Whether an int may have been rounded on becoming this double.
inline bool is_wide(double number) { return std::abs(number) >= 0x1p53; }

inline bool is_exact_integer(Value value) {
  return value.is<std::int64_t>() || value.is<std::uint64_t>();
}

/// How machines and events store a number. Most readers need only its first word.
struct PackedNumber {
  PackedNumber() = default;
  explicit PackedNumber(Value value)
      : nearest(value.number()), bits(is_wide(nearest) ? value.integer() : 0) {}

  Value value(Type type) const {
    if (bits == 0 || type != Type::integer) return {type, nearest};
    return nearest < 0 ? Value(bits) : Value(static_cast<std::uint64_t>(bits));
  }

  double nearest = 0;
  std::int64_t bits = 0;  // of an int that `nearest` may have rounded, and otherwise 0
};

/// Nothing if it is below the range of std::int64_t.
std::optional<Value> make_integer(bool negative, std::uint64_t size);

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

}  // namespace strata::detail
