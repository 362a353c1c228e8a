// Guards that come down to one load and one comparison.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/plan.hpp"

namespace strata::detail {

struct ProgramData;

/// The quickest way to answer a question.
Test make_test(const ProgramData& program, const Question& question);

template <class M>
M load_as(const void* base, std::size_t offset) {
  M value;
  std::memcpy(&value, static_cast<const std::byte*>(base) + offset, sizeof value);
  return value;
}

/// Whether the `M` that a test looks at, in the object or the block at `base`, is in its range.
template <class M>
bool in_range(const Test& test, const void* base) {
  const M value = load_as<M>(base, test.offset);
  if constexpr (std::is_same_v<M, bool>) {
    return value;
  } else if constexpr (std::is_integral_v<M>) {
    return static_cast<std::uint32_t>(value) - test.first <= test.width;
  } else {
    const bool above = value >= test.low;
    const bool below = value <= test.high;
    return above && below;
  }
}

}  // namespace strata::detail
