// Numbers in the game's own types.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>

#include "strata/detail/binding.hpp"

namespace strata::detail::inline program {

template <class M>
M load_as(const void* base, std::size_t offset) {
  M value;
  std::memcpy(&value, static_cast<const std::byte*>(base) + offset, sizeof value);
  return value;
}

/// Calls `work` with a zero of the C++ type that a storage other than `string` stands for.
template <class Work>
[[gnu::always_inline]] inline auto with_type(Storage storage, const Work& work) {
  switch (storage) {
    case Storage::boolean:
      return work(false);
    case Storage::i8:
      return work(std::int8_t{});
    case Storage::u8:
      return work(std::uint8_t{});
    case Storage::i16:
      return work(std::int16_t{});
    case Storage::u16:
      return work(std::uint16_t{});
    case Storage::i32:
      return work(std::int32_t{});
    case Storage::u32:
      return work(std::uint32_t{});
    case Storage::i64:
      return work(std::int64_t{});
    case Storage::u64:
      return work(std::uint64_t{});
    case Storage::f32:
      return work(0.0F);
    default:
      return work(0.0);
  }
}

/// NaN has many bit patterns, and processors differ in which they make; a state hash needs one.
template <class Real>
Real as_stored(double number) {
  return std::isnan(number) ? std::numeric_limits<Real>::quiet_NaN() : static_cast<Real>(number);
}

inline std::size_t size_of(Storage storage) {
  return with_type(storage, [](auto zero) { return sizeof zero; });
}

/// Whether a value has the type, and if that is int, whether it is within what `storage` holds.
bool is_storable(Value value, Type type, Storage storage);
/// The end of a sentence about a place that `is_storable` refused the value for.
std::string why_unstorable(Value value, Type type);

}  // namespace strata::detail::inline program
