// The search tells situations apart by 64-bit hashes. Among a million, two collide once in 10^7.
#pragma once

#include <cstdint>

namespace strata::detail::analysis {

using Hash = std::uint64_t;

constexpr Hash mix(Hash sum, std::uint64_t value) {
  sum = (sum + value + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9;
  sum = (sum ^ (sum >> 31)) * 0x94d049bb133111eb;
  return sum ^ (sum >> 29);
}

constexpr std::uint64_t pack(std::uint32_t high, std::uint32_t low) {
  return std::uint64_t{high} << 32 | low;
}

}  // namespace strata::detail::analysis
