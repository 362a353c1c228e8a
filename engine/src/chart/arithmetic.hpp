// What each operator gives. Machines, crowds and the analysis all compute with these definitions.
#pragma once

#include <cmath>
#include <limits>
#include <optional>

#include "base/integers.hpp"
#include "chart/expr.hpp"

namespace strata::detail::inline chart {

/// The nearest number that a C++ float holds.
inline double to_f32(double number) { return static_cast<float>(number); }

inline bool is_i32(double number) {
  return number >= -0x1p31 && number < 0x1p31 && static_cast<std::int32_t>(number) == number;
}

/// `left op right`, for the six comparisons.
template <class T>
[[gnu::always_inline]] inline bool ordered(Op op, const T& left, const T& right) {
  switch (op) {
    case Op::less:
      return left < right;
    case Op::less_equal:
      return left <= right;
    case Op::greater:
      return left > right;
    case Op::greater_equal:
      return left >= right;
    case Op::equal:
      return left == right;
    default:
      return left != right;
  }
}

/// The comparison that gives the same when its operands change places.
constexpr Op mirrored(Op op) {
  if (op == Op::less || op == Op::greater) return op == Op::less ? Op::greater : Op::less;
  if (op >= Op::equal) return op;
  return op == Op::less_equal ? Op::greater_equal : Op::less_equal;
}

/// As `ordered`, for values of any type. Ints compare exactly.
bool compare(Op op, Value left, Value right);

/// As in JavaScript, NaN spreads and -0 is less than 0.
inline double least(double a, double b) {
  if (a == b) return std::signbit(a) ? a : b;
  return std::isunordered(a, b) ? std::numeric_limits<double>::quiet_NaN() : a < b ? a : b;
}

/// As std::fmod, which is slow for the whole numbers that charts mostly divide.
inline double remainder_of(double a, double b) {
  if (!(a > 0 && b > 0 && is_i32(a) && is_i32(b))) return std::fmod(a, b);
  return static_cast<std::int32_t>(a) % static_cast<std::int32_t>(b);
}

/// `a op b`, or `op a`, in doubles. False is 0 and true is 1.
[[gnu::always_inline]] inline double apply(Op op, double a, double b) {
  if (is_comparison(op)) return ordered(op, a, b) ? 1.0 : 0.0;
  switch (op) {
    case Op::logical_not:
      return 1 - a;
    case Op::logical_and:
      return a * b;
    case Op::logical_or:
      return a > b ? a : b;
    case Op::negate:
      return -a;
    case Op::add:
      return a + b;
    case Op::subtract:
      return a - b;
    case Op::multiply:
      return a * b;
    case Op::divide:
      return a / b;
    case Op::remainder:
      return remainder_of(a, b);
    case Op::abs:
      return std::abs(a);
    case Op::min:
      return least(a, b);
    case Op::max:
      return -least(-a, -b);
    case Op::floor:  // these give ints, and the sums turn -0 into 0
      return std::floor(a) + 0.0;
    case Op::ceil:
      return std::ceil(a) + 0.0;
    case Op::round:  // a half goes up; adding 0.5 first would round twice
      return std::floor(a) + (a - std::floor(a) >= 0.5 ? 1.0 : 0.0);
    case Op::trunc:
      return std::trunc(a) + 0.0;
    case Op::square:
      return a * a;
    case Op::sqrt:
      return std::sqrt(a);
    case Op::sign:
      return a > 0 ? 1 : a < 0 ? -1 : a + 0.0;
    case Op::only_if:  // adding -0 changes no number, so `?:` is a sum of these
      return a != 0 ? b : -0.0;
    case Op::beside_f32:  // `b` as it compares with the C++ float `a`
      return to_f32(b) == a ? a : b;
    case Op::beside_payload:  // the same, if `a` is a fraction
      return to_f32(b) == a && std::floor(a) != a ? a : b;
    default:
      return a;
  }
}

/// Doubles would round ints beyond 2^53. This is `a op b` for add, subtract, multiply, remainder,
/// min and max. Nothing if an operand is no exact int, or if the result is none.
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
