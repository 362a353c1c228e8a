// Bounds the search of one chart. It counts work in ticks rather than time, so that results are the
// same on every computer.
#pragma once

#include <algorithm>
#include <cstddef>

#include "strata/analysis.hpp"

namespace strata::detail::analysis::inline symbolic {

class SearchBudget {
 public:
  /// The ticks for a microstep. Evaluating a guard costs a few, and a turn of a loop one.
  static constexpr std::size_t step = 32;

  explicit SearchBudget(const ValidateOptions& options)
      : options_(options), total_(std::min(options.search_bound, most_steps) * step) {}

  std::size_t total() const { return total_; }
  std::size_t left() const { return total_ - std::min(spent_, total_); }

  /// Lets the next part of the search spend this much before it is `exhausted`.
  void allow(std::size_t ticks) { limit_ = spent_ + std::min(ticks, left()); }
  std::size_t allowed() const { return limit_ - std::min(spent_, limit_); }
  bool exhausted() const { return spent_ >= limit_; }

  void spend(std::size_t ticks) {
    spent_ += ticks;
    if (spent_ < next_report_) return;
    next_report_ = spent_ + report_every;
    if (options_.progress) options_.progress((total_ - left()) / step, total_ / step);
  }

 private:
  static constexpr std::size_t most_steps = ~std::size_t{0} / step / 2;
  static constexpr std::size_t report_every = 20'000 * step;

  const ValidateOptions& options_;
  std::size_t total_;
  std::size_t spent_ = 0;
  std::size_t limit_ = 0;
  std::size_t next_report_ = report_every;
};

}  // namespace strata::detail::analysis::inline symbolic
