// Reports the states that are never entered or never left and the transitions that never fire, as
// proved by reachability searches that ran to their end.
#pragma once

#include <vector>

#include "analysis/common/findings.hpp"
#include "analysis/search/reachability.hpp"

namespace strata::detail::analysis::inline search {

/// Every slice allows all that can happen in its regions, so a proof from any one is enough.
class DeadParts {
 public:
  /// Starts with what needs no search: a state that nothing targets is unreachable.
  explicit DeadParts(const ChartData& chart);

  void add(const Slice& slice, const Reachability& result);
  /// unreachable-state, dead-transition, stuck-state
  void report(Findings& findings) const;
  bool is_reachable(Index state) const { return faults_[state] < StateFault::never_entered; }
  bool can_be_left(Index state) const { return faults_[state] == StateFault::fine; }

 private:
  enum class StateFault : std::uint8_t { fine, never_left, never_entered, never_targeted };
  enum class Cause : std::uint8_t { none, overtaken, never_waits, guard, preempted };

  struct DeadReason {
    Cause cause = Cause::none;
    Index rival = no_index;
  };

  void report_unreachable(Index state, Findings& findings) const;
  void report_dead(Index transition, Findings& findings) const;
  void report_stuck(Findings& findings) const;

  const ChartData& chart_;
  std::vector<StateFault> faults_;   // by state
  std::vector<DeadReason> reasons_;  // by transition
};

}  // namespace strata::detail::analysis::inline search
