// What complete surveys prove never happens.
#pragma once

#include <vector>

#include "analysis/findings.hpp"
#include "analysis/survey.hpp"

namespace strata::detail::analysis {

/// Every slice allows all that can happen in its regions, so the word of any one is enough.
class Verdicts {
 public:
  /// Starts with what holds even if no survey completes: a state that nothing targets is
  /// unreachable.
  explicit Verdicts(const ChartData& chart);

  void add(const Slice& slice, const Survey& survey);
  /// unreachable-state, dead-transition, stuck-state
  void report(Findings& findings) const;

 private:
  enum class Fate : std::uint8_t { fine, never_left, never_entered, never_targeted };
  enum class Cause : std::uint8_t { none, overtaken, never_waits, guard, preempted };

  struct Death {
    Cause cause = Cause::none;
    Index rival = no_index;
  };

  void report_unreachable(Index state, Findings& findings) const;
  void report_dead(Index transition, Findings& findings) const;
  void report_stuck(Findings& findings) const;
  bool is_reachable(Index state) const { return fates_[state] < Fate::never_entered; }

  const ChartData& chart_;
  std::vector<Fate> fates_;    // by state
  std::vector<Death> deaths_;  // by transition
};

}  // namespace strata::detail::analysis
