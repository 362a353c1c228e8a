// Which of a chart's variables and alarms the game has no say in, so that the search can follow
// them from one step to the next.
#pragma once

#include <optional>
#include <vector>

#include "analysis/common/kin.hpp"
#include "analysis/common/structure.hpp"
#include "analysis/symbolic/terms.hpp"

namespace strata::detail::analysis::inline slicing {

class Owned final : Inputs {
 public:
  Owned(const ChartData& chart, const Structure& structure, const Kin& kin, Terms& terms);

  /// Whether only actions that the search runs write a variable, or the base of a modified one.
  bool has(Index variable) const { return variables_[variable].is_owned; }
  /// What it holds at the start, if the chart alone tells.
  std::optional<double> start(Index variable) const { return variables_[variable].start; }
  /// Ascending. Its conditions hardly tell apart values that are on the same side of each.
  const std::vector<double>& cuts(Index variable) const { return variables_[variable].cuts; }
  /// Every number that the chart's expressions hold, up to a limit.
  const std::vector<double>& numbers() const { return numbers_; }

  /// Whether a condition reads constants and nothing else. Another archetype may decide it
  /// otherwise.
  bool is_switch(const Expr& cond) const;
  bool has_switches() const { return has_switches_; }

  /// Whether an alarm is a game:after or a game:every that always takes the same time.
  bool is_timed(Index alarm) const { return timed_[alarm] > Duration(); }
  Duration time_of(Index alarm) const { return timed_[alarm]; }
  std::size_t timed_count() const { return timed_count_; }

 private:
  struct Facts {
    bool is_owned = false;
    std::optional<double> start;
    std::vector<double> cuts;
  };

  Term read(const Expr& leaf) override;
  std::optional<double> fixed_value(const Expr& expr);
  bool is_constant(Index variable) const;
  void find_owned(const Kin& kin);
  void find_cuts(const Expr& root, Index assigned);
  void find_timed(const Structure& structure);

  const ChartData& chart_;
  Terms& terms_;
  std::vector<Facts> variables_;
  std::vector<double> numbers_;
  std::vector<Duration> timed_;
  std::size_t timed_count_ = 0;
  bool has_switches_ = false;
  bool is_starting_ = true;  // for `read`: all that is owned still holds its initial value
};

}  // namespace strata::detail::analysis::inline slicing
