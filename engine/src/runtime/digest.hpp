// A hash that is the same under every compiler.
#pragma once

#include <cstdint>
#include <string_view>

namespace strata::detail {

/// SplitMix64's last step. It gives each word a different result, and 0 for 0.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

class Digest {
 public:
  void word(std::uint64_t word) {
    const std::uint64_t mixed = (value_ ^ word) * 0x9e3779b97f4a7c15;
    value_ = (mixed ^ (mixed >> 29)) + 0x632be59bd9b4e019;
  }
  void text(std::string_view text) {
    word(text.size());
    for (const char letter : text) word(static_cast<unsigned char>(letter));
  }

  std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 1;
};

}  // namespace strata::detail
