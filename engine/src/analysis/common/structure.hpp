// Answers questions about a chart's states, transitions and delays, for the lints and the search.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "planner/planner.hpp"

namespace strata::detail::analysis::inline common {

inline bool is_within(const ChartData& chart, Index ancestor, Index state) {
  return ancestor == state || chart.contains(ancestor, state);
}

inline constexpr std::string_view done_prefix = "done.state.";

/// The event that stands for `done.state.ID`.
Index done_event(const ChartData& chart, Index state);

/// The text of an expression that is a literal; empty for one that is absent.
std::optional<std::string_view> literal_text(const Expr& expr);

/// The delay of a <send> or the duration of an <Arm>, unless it has to be computed.
std::optional<Duration> fixed_delay(const Send& send);
std::optional<Duration> fixed_delay(const Arm& arm);

class Structure {
 public:
  explicit Structure(const ChartData& chart);

  /// What `Planner::domain` gives before any history is recorded; no_index without targets.
  Index domain(Index transition) const { return domains_[transition]; }
  /// Whether taking a transition while `state` is active exits it.
  bool exits(Index transition, Index state) const {
    return domains_[transition] != no_index && chart_.contains(domains_[transition], state);
  }
  /// Whether a state has a final child, or is parallel and all its regions can be final.
  bool can_be_final(Index state) const { return can_be_final_[state]; }
  /// The game:after of a transition, when it is written out.
  std::optional<Duration> after(Index transition) const { return afters_[transition]; }
  /// The transition whose game:after is the soonest that is sure to exit a state, or no_index.
  Index deadline(Index state) const { return deadlines_[state]; }
  /// Whether a history may give the state's timers the times that they had before.
  bool may_resume(Index state) const { return may_resume_[state]; }

 private:
  void find_deadlines();

  const ChartData& chart_;
  std::vector<Index> domains_;
  std::vector<bool> can_be_final_;
  std::vector<std::optional<Duration>> afters_;
  std::vector<Index> deadlines_;
  std::vector<bool> may_resume_;
};

}  // namespace strata::detail::analysis::inline common
