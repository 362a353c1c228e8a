// Ints of 64 bits. A double holds them only up to 2^53, and the ids of entities are
// larger.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include "strata/detail/adapters.hpp"

namespace strata::detail::inline base {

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

  double nearest;
  std::int64_t bits;  // of an int that `nearest` may have rounded, and otherwise 0
};

/// Nothing if it is below the range of std::int64_t.
inline std::optional<Value> make_integer(bool negative, std::uint64_t size) {
  if (!negative) return size;
  if (size > std::uint64_t{1} << 63) return std::nullopt;
  return static_cast<std::int64_t>(0 - size);
}

}  // namespace strata::detail::inline base
