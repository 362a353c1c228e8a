// The generator behind Math.random(). It is SplitMix64: its whole state is one word, and any seed
// is a good one.
#pragma once

#include <cstdint>

namespace strata::detail::inline base {

/// Spreads numbers that are close together far apart. It gives 0 for 0.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// The next number, from 0 up to 1.
constexpr double roll(std::uint64_t& state) {
  return static_cast<double>(scramble(state += 0x9e3779b97f4a7c15) >> 11) * 0x1p-53;
}

}  // namespace strata::detail::inline base
