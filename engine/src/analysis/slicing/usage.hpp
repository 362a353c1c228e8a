// How a whole chart uses its variables, events and clocks: which of them the search must track, and
// which events may come from outside it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "analysis/common/kin.hpp"
#include "analysis/common/structure.hpp"
#include "analysis/symbolic/terms.hpp"

namespace strata::detail::analysis::inline slicing {

/// Where a <send> delivers its event.
enum class SendRoute : std::uint8_t { internal, external, either, elsewhere };
SendRoute route_of(const Send& send);

class ChartUsage final : Inputs {
 public:
  ChartUsage(const ChartData& chart, const Kin& kin, Terms& terms);

  /// The variable that an action assigns, or no_index.
  Index written_by(const Action& action) const;
  /// Calls `visit` with the expressions through which an action affects what the search tracks.
  void for_each_influence(const Action& action,
                          const std::function<void(const Expr&)>& visit) const;

  /// The variable that a scenario's `set` would name to change this one, or no_index.
  Index public_variable(Index variable) const;
  double initial_value(Index variable) const { return initial_values_[variable]; }
  /// What a term is when the game leaves every input alone.
  double usual_value(Term term) const;
  double usual_value(const TermData& input) const {
    return input.op == Op::variable ? initial_values_[input.index] : 0;
  }

  /// The error event that an action may raise, or no_index. It passes over scripts.
  Index error_of(const Action& action) const;
  /// The events that an invoked chart may answer at once with: to an event, or to its start.
  const std::vector<Index>& answers(Index index, Index event = no_index) const;
  /// The same for all the charts that a <send> reaches without delay.
  std::vector<Index> answers(const Send& send) const;

  /// By variable: whether a condition depends on it.
  std::vector<bool> watched;
  /// By event: whether it may come at any rest, from the game, another chart or a delayed <send>.
  std::vector<bool> sendable;
  /// By event: whether the chart gives it to itself, and always without delay.
  std::vector<bool> is_own;
  /// By descriptor: the states whose invocations can end with such an event.
  std::map<Index, std::vector<Index>> finishers;
  /// By state: its `done.state` event.
  std::vector<Index> done_events;
  /// Events that may join the internal queue at moments that the search cannot tell.
  std::vector<Index> unpredictable_events;
  /// For each state that Elapsed() reads: the times, ascending, at which a comparison changes.
  std::map<Index, std::vector<Duration>> elapsed_marks;
  /// Whether `_event` is read anywhere but in a transition that has an event.
  bool reads_event_late = false;

 private:
  Term read(const Expr& leaf) override;
  void find_watched();
  struct Arrivals;
  Arrivals find_own_events();
  void find_sendable();
  void find_events();
  void find_marks();

  const ChartData& chart_;
  const Kin& kin_;
  Terms& terms_;
  mutable std::map<std::pair<Index, Index>, std::vector<Index>> answers_;
  std::vector<double> initial_values_;
};

}  // namespace strata::detail::analysis::inline slicing
