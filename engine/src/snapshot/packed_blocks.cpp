#include "snapshot/packed_blocks.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "crowd/chunk.hpp"

namespace strata::detail::inline snapshot {
namespace {

constexpr std::size_t stripe_words = 64;
constexpr std::size_t words_at_a_time = 1024;

std::size_t count_bits(Word64 bits) { return static_cast<std::size_t>(std::popcount(bits)); }
std::size_t lowest_bit(Word64 bits) { return static_cast<std::size_t>(std::countr_zero(bits)); }

Word64 find_varying(const Word64* first, std::size_t words, std::size_t stride, std::size_t count) {
  std::array<Word64, stripe_words> differences{};
  for (std::size_t block = 1; block < count; block += 4) {
    const auto row = [&](std::size_t at) {
      return first + std::min(block + at, count - 1) * stride;
    };
    const std::array rows{row(0), row(1), row(2), row(3)};
    for (std::size_t word = 0; word < words; ++word)
      for (const Word64* const other : rows) differences[word] |= first[word] ^ other[word];
  }
  Word64 varying = 0;
  for (std::size_t word = 0; word < words; ++word)
    varying |= Word64{differences[word] != 0} << word;
  return varying;
}

}  // namespace

void pack_blocks(std::span<const Word64> blocks, std::size_t count, WordWriter& out) {
  STRATA_ASSERT(count > 0 && count <= chunk_size);
  const std::size_t stride = blocks.size() / count;
  for (std::size_t first_word = 0; first_word < stride; first_word += stripe_words) {
    const Word64* const first = &blocks[first_word];
    const std::size_t words = std::min(stripe_words, stride - first_word);
    const Word64 varying = find_varying(first, words, stride, count);
    out.word(varying);
    out.bytes(first, words * word_bytes);
    for (Word64 left = varying; left != 0; left &= left - 1)
      out.words(count,
                [&, top = first + lowest_bit(left)](std::size_t at) { return top[at * stride]; });
  }
}

PackedBlocks::PackedBlocks(WordReader& in, std::size_t block_words, std::size_t count)
    : start_(in.bytes(0)), block_words_(block_words), count_(count) {
  for (std::size_t first_word = 0; first_word < block_words && in.ok();
       first_word += stripe_words) {
    const std::size_t words = std::min(stripe_words, block_words - first_word);
    const Word64 varying = in.word();
    in.check(varying >> (words - 1) <= 1, "a block has too many words");
    in.bytes((words + count_bits(varying) * count) * word_bytes);
  }
}

PackedBlocks::Stripe PackedBlocks::stripe_at(const std::byte* start, std::size_t first_word) const {
  const std::size_t words = std::min(stripe_words, block_words_ - first_word);
  return {element<Word64>(start, 0), first_word, words, start + word_bytes,
          start + (1 + words) * word_bytes};
}

const std::byte* PackedBlocks::end_of(const Stripe& stripe) const {
  return stripe.columns + count_bits(stripe.varying) * count_ * word_bytes;
}

Column PackedBlocks::column(std::size_t word) const {
  STRATA_ASSERT(word < block_words_);
  if (last_.words == 0 || word < last_.first_word) last_ = stripe_at(start_, 0);
  while (word >= last_.first_word + stripe_words)
    last_ = stripe_at(end_of(last_), last_.first_word + stripe_words);
  const std::size_t bit = word % stripe_words;
  if ((last_.varying >> bit & 1) == 0) return {last_.first_block + bit * word_bytes};
  const std::size_t before = count_bits(last_.varying & ((Word64{1} << bit) - 1));
  return {last_.columns + before * count_ * word_bytes, true};
}

// It goes through a few blocks at a time, which stay in the fastest cache meanwhile.
void PackedBlocks::unpack(Word64* blocks) const {
  const std::size_t stride = block_words_;
  const std::size_t at_a_time = std::max<std::size_t>(1, words_at_a_time / (stride + 1));
  for (std::size_t first = 0; first < count_; first += at_a_time) {
    const std::size_t count = std::min(at_a_time, count_ - first);
    Word64* const to = blocks + first * stride;
    if (first > 0) std::copy_n(to - at_a_time * stride, count * stride, to);
    const std::byte* start = start_;
    for (std::size_t first_word = 0; first_word < stride; first_word += stripe_words) {
      const Stripe stripe = stripe_at(start, first_word);
      for (std::size_t block = 0; first == 0 && block < count; ++block)
        std::memcpy(to + block * stride + first_word, stripe.first_block,
                    stripe.words * word_bytes);
      const std::byte* column = stripe.columns;
      for (Word64 left = stripe.varying; left != 0; left &= left - 1) {
        Word64* const top = to + first_word + lowest_bit(left);
        for (std::size_t block = 0; block < count; ++block)
          top[block * stride] = element<Word64>(column, first + block);
        column += count_ * word_bytes;
      }
      start = column;
    }
  }
}

}  // namespace strata::detail::inline snapshot
