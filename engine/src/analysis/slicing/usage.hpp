// How a whole chart uses its variables, events and clocks: which of them the search must track, and
// which events may come from outside it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "analysis/common/structure.hpp"
#include "analysis/symbolic/terms.hpp"

namespace strata::detail::analysis::inline slicing {

/// Where a <send> delivers its event.
enum class SendRoute : std::uint8_t { internal, external, either, elsewhere };
SendRoute route_of(const Send& send);

class ChartUsage final : Inputs {
 public:
  ChartUsage(const ChartData& chart, Terms& terms);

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

  /// By variable: whether a condition depends on it.
  std::vector<bool> watched;
  /// By event: whether the game may send it, which is all but `done.state.*`.
  std::vector<bool> sendable;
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
  void find_events();
  void find_marks();

  const ChartData& chart_;
  Terms& terms_;
  std::vector<double> initial_values_;
};

}  // namespace strata::detail::analysis::inline slicing
