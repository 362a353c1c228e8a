// Seeded random numbers that are the same on every platform, unlike those of <random>.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace strata::test {

/// Roll once in a statement: C++ leaves the order of operands open.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  std::size_t below(std::size_t bound) {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;  // SplitMix64
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return static_cast<std::size_t>((bits ^ (bits >> 31)) % bound);
  }
  bool one_in(std::size_t odds) { return below(odds) == 0; }

  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

 private:
  std::uint64_t state_;
};

}  // namespace strata::test
