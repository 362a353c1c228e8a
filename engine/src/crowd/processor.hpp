// What most processors offer and standard C++ has no word for: short vectors, and prefetching.
// Other compilers and processors get the same results one word at a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/hash.hpp"

namespace strata::detail::inline crowd {

inline constexpr std::size_t cache_line_bytes = 64;

#if defined(__GNUC__) && (defined(__SSE2__) || defined(__ARM_NEON))

using Words [[gnu::vector_size(16)]] = std::uint32_t;

/// `word(lane)` gives each.
Words make_words(const auto& word) { return Words{word(0), word(1), word(2), word(3)}; }
inline std::uint32_t union_of(Words words) { return words[0] | words[1] | words[2] | words[3]; }

/// All bits of the words that are greater as signed numbers, and none of the others.
inline Words greater(Words words, std::int32_t bound) {
  using Signed [[gnu::vector_size(16)]] = std::int32_t;
  return reinterpret_cast<Words>(reinterpret_cast<Signed>(words) > bound);
}

/// Asks for memory that will soon be used. The address need not be valid.
[[gnu::always_inline]] inline void prefetch(const void* base, std::size_t offset) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be moved past its array
  __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(base) + offset));
}

#else

using Words = std::uint32_t;

Words make_words(const auto& word) { return word(0); }
inline std::uint32_t union_of(Words words) { return words; }
inline Words greater(Words words, std::int32_t bound) {
  return static_cast<std::int32_t>(words) > bound ? ~0U : 0U;
}
inline void prefetch(const void* /*base*/, std::size_t /*offset*/) {}

#endif

inline constexpr std::size_t abreast = sizeof(Words) / sizeof(std::uint32_t);

}  // namespace strata::detail::inline crowd
