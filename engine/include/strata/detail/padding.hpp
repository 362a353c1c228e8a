// Finds the padding of a type. It holds whatever was on the stack, and so is no part of any state.
// Not for games to use.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

namespace strata::detail {

template <class T>
using BytesOf = std::array<unsigned char, sizeof(T)>;

/// Padding is the one part of a copy that a constant expression may not read.
template <class T, std::size_t At>
concept HasValueAt = requires {
  typename std::integral_constant<int,
                                  std::bit_cast<BytesOf<T>>(std::bit_cast<T>(BytesOf<T>{}))[At]>;
};

/// The bits of a `T` that hold its value. Where the compiler cannot tell, that is all of them.
template <class T>
std::vector<unsigned char> value_bits() {
  BytesOf<T> bits;
  bits.fill(0xFF);
#if defined(__GNUC__) && !defined(__clang__)
  alignas(T) BytesOf<T> object = bits;
  __builtin_clear_padding(reinterpret_cast<T*>(&object));
  bits = object;
#else
  constexpr std::size_t largest_probed = 1024;  // compile time grows with the square of it
  if constexpr (!std::has_unique_object_representations_v<T> && sizeof(T) <= largest_probed) {
    if constexpr (HasValueAt<T, 0>) [&]<std::size_t... At>(std::index_sequence<At...>) {
        bits = {static_cast<unsigned char>(HasValueAt<T, At> ? 0xFF : 0)...};
      }
    (std::make_index_sequence<sizeof(T)>());
  }
#endif
  return {bits.begin(), bits.end()};
}

}  // namespace strata::detail
