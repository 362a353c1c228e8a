// The draw among the weighted transitions of one state.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/assert.hpp"
#include "strata/limits.hpp"

namespace strata::detail::inline run {

/// The plan cache asks only questions of yes or no. So the guards enter their weights, and then
/// each of those transitions in turn is asked about, until one has won.
class Lottery {
 public:
  void enter(double weight) {
    STRATA_ASSERT(weight > 0 && entered_ < limits::weighted_transitions);
    constexpr double heaviest = 1e300;  // so that no sum is infinite
    sums_[entered_] = (entered_ == 0 ? 0 : sums_[entered_ - 1U]) + std::min(weight, heaviest);
    ++entered_;
  }

  bool awaits_roll() const { return entered_ > 0; }
  /// The roll is from 0 to 1.
  void draw(double roll) {
    STRATA_ASSERT(awaits_roll());
    const double* const first = sums_.data();
    const double* const last = first + entered_ - 1;
    losers_ = static_cast<std::uint8_t>(std::upper_bound(first, last, roll * *last) - first);
    clear();
  }
  bool next_wins() { return losers_-- == 0; }

  void clear() { entered_ = 0; }

 private:
  // Each call makes a Lottery and few use it, so the rest is set only when it is needed.
  std::uint8_t entered_ = 0;
  std::uint8_t losers_;  // that come before the winner, and have not been asked about
  std::array<double, limits::weighted_transitions> sums_;
};

}  // namespace strata::detail::inline run
