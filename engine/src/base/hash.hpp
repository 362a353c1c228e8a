// Hashing that gives the same result under every compiler. Save files hold such hashes.
#pragma once

#include <cstdint>
#include <string_view>

namespace strata::detail::inline base {

/// Adds a word to a hash.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  const std::uint64_t product = (hash ^ word) * 0x9e3779b97f4a7c15;
  return (product ^ (product >> 29)) + 0x632be59bd9b4e019;
}

/// A hash of words and texts, in order.
class Digest {
 public:
  void word(std::uint64_t word) { value_ = mix(value_, word); }
  void text(std::string_view text) {
    word(text.size());
    for (const char letter : text) word(static_cast<unsigned char>(letter));
  }

  std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 1;
};

}  // namespace strata::detail::inline base
