// Finds the states, histories, alarms and invocations of a NamedState in a chart that may have been
// edited.
#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "migrate/named_state.hpp"
#include "planner/planner.hpp"

namespace strata::detail::inline migrate {

/// What becomes of the active states of a NamedState.
struct Survivors {
  /// The states that stay active, with no history. It may lack their ancestors or children.
  std::vector<Index> configuration;
  /// To be entered: new ancestors of those, and states that must be left and entered again.
  std::vector<Index> targets;
  /// For each of `NamedState::states`, its index in the chart if it stays active, or else no_index.
  std::vector<Index> kept;

  bool has_all() const { return std::find(kept.begin(), kept.end(), no_index) == kept.end(); }
};

/// Where states now exclude each other, those that were leaves prevail over other states, and
/// earlier leaves over later ones.
Survivors match_states(const NamedState& named, const ChartData& chart);

/// Writes the history records of `configuration`, with defaults in place of states that are gone.
/// Returns the records that could not be kept exactly.
std::vector<const NamedHistory*> match_history(const NamedState& named, const ChartData& chart,
                                               Configuration configuration);

/// With no time left.
NamedAlarm describe_alarm(const ChartData& chart, Index alarm);
/// Whether an alarm is a game:every that must start over, or else would keep the saved period for
/// as long as its state is active.
bool is_other_period(const NamedAlarm& saved, const ChartData& chart, Index alarm);
/// For each saved alarm, the alarm of its state that is most like it, or no_index. No two share
/// one.
std::vector<Index> match_alarms(std::span<const NamedAlarm> alarms, const ChartData& chart);

/// The <invoke> elements of some states, by the name of the state and a description of the element.
using InvokeNames = std::map<std::pair<std::string, std::string>, Index>;
InvokeNames invokes_by_name(const ChartData& chart, std::span<const Index> states);

/// An invocation gets its parameters only when it starts.
inline bool must_restart(const NamedInvocation& named, const Invoke& invoke) {
  return !named.ended && named.parameters && *named.parameters != invoke.parameters;
}

/// The assignments to the operands of a state's game:modify elements.
inline std::span<const Action> modifiers_of(const State& state) {
  if (state.modifier_list == no_index) return {};
  return state.on_entry[state.modifier_list];
}

}  // namespace strata::detail::inline migrate
