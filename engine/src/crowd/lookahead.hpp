// Asks for the next chunk's memory while this one is stepped. Asking for much at once would stall,
// so it is spread over the screening and the members that move.
#pragma once

#include <algorithm>

#include "crowd/chunk.hpp"
#include "crowd/processor.hpp"

namespace strata::detail {

class Lookahead {
 public:
  /// Of an object that is larger than a cache line, it asks for the start and for the
  /// line at `offset`.
  Lookahead(const Chunk& chunk, std::size_t offset)
      : next_(chunk.next),
        objects_(chunk.objects),
        step_(std::max(chunk.object_bytes, cache_line_bytes)),
        offset_(step_ > cache_line_bytes ? offset : 0),
        at_(next_ == nullptr ? 0 : chunk_size * chunk.object_bytes),
        end_(next_ == nullptr ? 0 : 2 * chunk_size * chunk.object_bytes) {}

  [[gnu::always_inline]] void ask_for_a_line() {
    prefetch(objects_, at_);
    if (offset_ > 0) prefetch(objects_, at_ + offset_);
    at_ += step_;
  }

  /// Makes this many calls of `ask_for_a_share` ask for all the rest.
  void divide(std::size_t shares) {
    if (at_ < end_) share_ = (end_ - at_) / std::max<std::size_t>(shares, 1);
  }

  [[gnu::always_inline]] void ask_for_a_share(std::size_t turn) {
    if (next_ == nullptr) return;
    prefetch(next_, turn * cache_line_bytes);
    for (const std::size_t until = at_ + share_; at_ < until;) ask_for_a_line();
  }

 private:
  const Chunk* next_;
  const void* objects_;
  std::size_t step_;
  std::size_t offset_;
  std::size_t at_;  // from `objects_`, as is `end_`
  std::size_t end_;
  std::size_t share_ = 0;
};

}  // namespace strata::detail
