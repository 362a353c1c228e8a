// The times that may be left on the running alarms, as bounds on each and on their differences.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/symbolic/terms.hpp"

namespace strata::detail::analysis::inline symbolic {

/// Every bound includes its ends, so what is due at one instant may come in any order.
class Zone {
 public:
  /// No sum of a few such times overflows.
  static constexpr std::int64_t longest = std::int64_t{1} << 58;

  std::span<const Index> alarms() const { return alarms_; }
  bool is_running(Index alarm) const;
  void start(Index alarm, std::int64_t time);
  void stop(Index alarm);

  /// Allows any time to pass, until the first alarm is due.
  void pass_time();
  /// These two take an alarm that is running. The second keeps the times at which it is due, and
  /// stops it.
  bool can_be_due(Index alarm) const { return bound(0, row_of(alarm)) >= 0; }
  void make_due(Index alarm);

  bool includes(const Zone& other) const;
  Hash hash() const;

 private:
  std::size_t row_of(Index alarm) const;
  std::size_t size() const { return alarms_.size() + 1; }
  /// The most by which the time left on one exceeds that on another. Row 0 stands for none left.
  std::int64_t bound(std::size_t one, std::size_t other) const {
    return one == other ? 0 : bounds_[one * size() + other];
  }

  std::vector<Index> alarms_;         // ascending
  std::vector<std::int64_t> bounds_;  // as tight as they can be; empty without alarms
};

}  // namespace strata::detail::analysis::inline symbolic
