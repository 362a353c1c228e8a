// Asks for the next chunk's memory while this one is stepped. Asking for much at once would stall,
// so it is spread over the filtering and the members that move.
#pragma once

#include <algorithm>

#include "crowd/chunk.hpp"
#include "crowd/processor.hpp"

namespace strata::detail::inline crowd {

class Lookahead {
 public:
  /// Of an object larger than a cache line, it asks for the start and for the line at `offset`.
  Lookahead(const Chunk& chunk, std::size_t offset)
      : next_(chunk.next),
        objects_(chunk.objects),
        object_bytes_(chunk.object_bytes),
        step_(std::max(object_bytes_, cache_line_bytes)),
        offset_(object_bytes_ > cache_line_bytes ? offset : 0),
        first_(next_ == nullptr ? 0 : chunk_size * object_bytes_) {}

  /// For every `abreast` members that are filtered.
  [[gnu::always_inline]] void ask_for_a_line() {
    prefetch(objects_, at_);
    if (offset_ > 0) prefetch(objects_, at_ + offset_);
    at_ += step_;
  }

  /// Spreads the rest over this many calls of `ask_for_a_share`. It asks for only as many objects
  /// as were filtered, so that members which wait cost nothing.
  void divide(std::size_t shares) {
    const std::size_t asked = at_ - first_;
    const std::size_t wanted = asked / step_ * abreast * object_bytes_;
    if (shares > 0 && wanted > asked) share_ = (wanted - asked) / shares;
  }

  [[gnu::always_inline]] void ask_for_a_share(std::size_t turn) {
    if (next_ == nullptr) return;
    prefetch(next_, turn * cache_line_bytes);
    for (const std::size_t until = at_ + share_; at_ < until;) ask_for_a_line();
  }

 private:
  const Chunk* next_;
  const void* objects_;
  std::size_t object_bytes_;
  std::size_t step_;
  std::size_t offset_;
  std::size_t first_;  // from `objects_`, as is `at_`
  std::size_t at_ = first_;
  std::size_t share_ = 0;
};

}  // namespace strata::detail::inline crowd
