#include "planner/legality.hpp"

#include <algorithm>

namespace strata::detail::inline planner {
namespace {

bool is_child(const ChartData& chart, Index state, Index parent) {
  return state < chart.states.size() && chart.states[state].parent == parent &&
         !chart.states[state].is_history();
}

// Whether `lanes`, which are those below `top`, hold a complete set of its descendants.
bool is_legal_below(const ChartData& chart, Index top, ConstConfiguration lanes) {
  const Index first_lane = chart.states[top].lane + 1;
  const auto holds = [&](Index state) {
    return state == top || lanes[chart.states[state].lane - first_lane] == state;
  };
  const auto is_complete = [&](Index index) {
    const State& state = chart.states[index];
    if (state.kind == StateKind::compound)
      return is_child(chart, lanes[state.lane + 1 - first_lane], index);
    bool all = true;
    for_each_child(chart, index, [&](Index region) { all = all && holds(region); });
    return all;
  };

  for (Index at = 0; at < lanes.size(); ++at) {
    const Index state = lanes[at];
    if (state == no_index) continue;
    if (!chart.contains(top, state) || chart.states[state].is_history() ||
        chart.states[state].lane != first_lane + at || !holds(chart.states[state].parent) ||
        !is_complete(state))
      return false;
  }
  return is_complete(top);
}

bool has_legal_records(const ChartData& chart, ConstConfiguration configuration, Index index) {
  const State& state = chart.states[index];
  if (state.shallow_record != no_index) {
    const Index child = configuration[state.shallow_record];
    if (child != no_index && !is_child(chart, child, index)) return false;
  }
  if (state.deep_record == no_index) return true;
  const auto record = configuration.subspan(state.deep_record, state.end_lane - state.lane - 1);
  return std::all_of(record.begin(), record.end(), [](Index entry) { return entry == no_index; }) ||
         is_legal_below(chart, index, record);
}

}  // namespace

bool is_legal(const ChartData& chart, ConstConfiguration configuration) {
  if (configuration.size() != chart.configuration_size || configuration[0] != 0) return false;
  for (Index state = 0; state < chart.states.size(); ++state)
    if (!has_legal_records(chart, configuration, state)) return false;
  return is_legal_below(chart, 0, configuration.subspan(1, chart.lane_count - 1));
}

}  // namespace strata::detail::inline planner
