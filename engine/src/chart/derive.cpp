#include "chart/derive.hpp"

#include <algorithm>

#include "chart/walk.hpp"

namespace strata::detail::inline chart {
namespace {

void assign_lanes(ChartData& chart) {
  std::vector<State>& states = chart.states;
  std::vector<Index> below(states.size(), 0);  // the lanes that a state's descendants need
  for (std::size_t index = states.size() - 1; index > 0; --index) {
    const State& state = states[index];
    if (state.is_history()) continue;
    Index& total = below[state.parent];
    const bool side_by_side = states[state.parent].kind == StateKind::parallel;
    total = side_by_side ? total + below[index] + 1 : std::max(total, below[index] + 1);
  }

  std::vector<Index> next_lane(states.size(), 0);
  for (std::size_t index = 0; index < states.size(); ++index) {
    State& state = states[index];
    if (index > 0) state.lane = next_lane[state.parent];
    state.end_lane = state.lane + 1 + below[index];
    next_lane[index] = state.lane + 1;
    if (state.is_history()) {
      state.lane = states[state.parent].lane;  // where it is never found, so is never active
      state.end_lane = state.lane + 1;
    } else if (index > 0 && states[state.parent].kind == StateKind::parallel) {
      next_lane[state.parent] = state.end_lane;
    }
  }
  chart.lane_count = states[0].end_lane;
}

void assign_history_records(ChartData& chart) {
  Index size = chart.lane_count;
  for (const State& history : chart.states) {
    if (!history.is_history()) continue;
    State& parent = chart.states[history.parent];
    const bool deep = history.kind == StateKind::deep_history;
    Index& record = deep ? parent.deep_record : parent.shallow_record;
    if (record != no_index) continue;
    record = size;
    size += deep ? std::max<Index>(parent.end_lane - parent.lane - 1, 1) : 1;
  }
  chart.configuration_size = size;
}

void sort_unique(std::vector<Index>& lanes) {
  std::sort(lanes.begin(), lanes.end());
  lanes.erase(std::unique(lanes.begin(), lanes.end()), lanes.end());
}

void index_transitions(ChartData& chart) {
  for (const Transition& transition : chart.transitions) {
    if (transition.is_default) continue;
    const Index lane = chart.states[transition.source].lane;
    if (transition.events.empty()) chart.eventless_lanes.push_back(lane);
    for (const Index event : transition.events) chart.events[event].lanes.push_back(lane);
  }
  sort_unique(chart.eventless_lanes);
  for (std::size_t index = 0; index < chart.events.size(); ++index) {
    EventEntry& event = chart.events[index];
    sort_unique(event.lanes);
    const std::size_t dot = event.name.rfind('.');
    if (index > 0)
      event.prefix = dot == std::string::npos ? 0 : chart.closest_event(event.name.substr(0, dot));
    chart.declares_events |= event.declared;
    chart.buffers_events |= event.buffer > Duration();
  }
}

bool reads_event(const Expr& expr) {
  return expr.op == Op::event_name || expr.op == Op::event_field || expr.op == Op::event_data;
}

void note_features(ChartData& chart) {
  const bool scripted = chart.model == DataModel::ecmascript;
  chart.uses_random = scripted || !chart.invokes.empty();  // children draw their seeds from it
  chart.uses_time = scripted || chart.buffers_events || !chart.alarms.empty();
  for_each_action(chart, [&](const Action& action) {
    const auto* send = std::get_if<Send>(&action.what);
    chart.uses_time |= send != nullptr && (send->delay > Duration() || !send->delay_text.absent());
  });
  int event_reads = 0;
  for_each_expr(chart, [&](const Expr& expr) {
    event_reads += reads_event(expr) ? 1 : 0;
    chart.uses_random |= rolls(expr);
    chart.uses_time |= expr.op == Op::elapsed;
  });

  // What a transition reads of its own event need not be kept.
  const auto discount = [&](const Expr& expr) { event_reads -= reads_event(expr) ? 1 : 0; };
  for (const Transition& transition : chart.transitions) {
    if (transition.events.empty()) continue;
    for_each_expr(transition.guard, discount);
    for_each_expr(transition.actions, discount);
  }
  chart.keeps_event = event_reads > 0 || scripted;
}

}  // namespace

void derive_tables(ChartData& chart) {
  assign_lanes(chart);
  assign_history_records(chart);
  index_transitions(chart);
  note_features(chart);
}

}  // namespace strata::detail::inline chart
