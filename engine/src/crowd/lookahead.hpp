// Asks for the next chunk's memory while this one is stepped. Asking for much at once would stall,
// so it is spread over the filtering and the members that move.
#pragma once

#include <algorithm>

#include "crowd/chunk.hpp"

namespace strata::detail::inline crowd {

/// Asks for memory that will soon be used. The address need not be valid.
[[gnu::always_inline]] inline void prefetch([[maybe_unused]] const void* base,
                                            [[maybe_unused]] std::size_t offset) {
#if defined(__GNUC__) && !defined(STRATA_PLAIN_CROWDS)
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be moved past its array
  __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(base) + offset));
#endif
}

class Lookahead {
 public:
  /// Of an object larger than a cache line, it asks for the start.
  explicit Lookahead(const Chunk& chunk)
      : next_(chunk.next),
        objects_(chunk.objects),
        object_bytes_(chunk.object_bytes),
        step_(std::max(object_bytes_, line_bytes)),
        first_(chunk_size * object_bytes_) {}

  /// After so many members have been filtered.
  void ask_for(std::size_t members) {
    if (next_ == nullptr) return;
    wanted_ += members * object_bytes_;
    for (std::size_t line = 0; line < members / 4; ++line) ask_for_a_line();
  }

  /// Spreads the rest over this many calls of `ask_for_a_share`. It asks for only as many objects
  /// as were filtered, so that members which wait cost nothing.
  void divide(std::size_t shares) {
    const std::size_t asked = at_ - first_;
    if (shares > 0 && wanted_ > asked) share_ = (wanted_ - asked) / shares;
  }

  [[gnu::always_inline]] void ask_for_a_share(std::size_t turn) {
    if (next_ == nullptr) return;
    prefetch(next_, turn * line_bytes);
    for (const std::size_t until = at_ + share_; at_ < until;) ask_for_a_line();
  }

 private:
  static constexpr std::size_t line_bytes = 64;

  [[gnu::always_inline]] void ask_for_a_line() {
    prefetch(objects_, at_);
    at_ += step_;
  }

  const Chunk* next_;
  const void* objects_;
  std::size_t object_bytes_;
  std::size_t step_;
  std::size_t first_;  // from `objects_`, as is `at_`
  std::size_t at_ = first_;
  std::size_t wanted_ = 0;
  std::size_t share_ = 0;
};

}  // namespace strata::detail::inline crowd
