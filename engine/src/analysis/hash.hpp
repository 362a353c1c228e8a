// The search tells situations apart by 64-bit hashes. Among a million, two collide once in 10^7.
#pragma once

#include <cstdint>

#include "base/hash.hpp"

namespace strata::detail::analysis {

using Hash = std::uint64_t;

constexpr std::uint64_t pack(std::uint32_t high, std::uint32_t low) {
  return std::uint64_t{high} << 32 | low;
}

}  // namespace strata::detail::analysis
