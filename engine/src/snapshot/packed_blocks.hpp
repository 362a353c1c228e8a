// The blocks of a chunk as a snapshot holds them. Most words, such as tuning and timers that are
// not running, are the same for all members, so those are written once.
//
// For each stripe of 64 words there are: a word with a bit for each that varies; the first member's
// words; and for each that varies a column, with its value for every member.
#pragma once

#include <span>

#include "snapshot/soundness.hpp"

namespace strata::detail::inline snapshot {

/// `blocks` holds `count` of them, and at least one.
void pack_blocks(std::span<const Word64> blocks, std::size_t count, WordWriter& out);

class PackedBlocks {
 public:
  /// Reads past them. Use the rest only if `in` is still `ok()`.
  PackedBlocks(WordReader& in, std::size_t block_words, std::size_t count);

  Column column(std::size_t word) const;
  void unpack(Word64* blocks) const;

 private:
  struct Stripe {
    Word64 varying = 0;
    std::size_t first_word = 0;
    std::size_t words = 0;
    const std::byte* first_block = nullptr;
    const std::byte* columns = nullptr;
  };

  Stripe stripe_at(const std::byte* start, std::size_t first_word) const;
  const std::byte* end_of(const Stripe& stripe) const;

  const std::byte* start_ = nullptr;
  std::size_t block_words_;
  std::size_t count_;
  mutable Stripe last_;  // columns are mostly asked for in order
};

}  // namespace strata::detail::inline snapshot
