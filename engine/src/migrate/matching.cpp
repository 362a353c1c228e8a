#include "migrate/matching.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"
#include "run/activity.hpp"

namespace strata::detail::inline migrate {
namespace {

// No_index for a name that is not that of a state which can be active.
Index find_state(const ChartData& chart, std::string_view name) {
  const Index state = name.empty() ? no_index : chart.state_names.find(name);
  return state == no_index || chart.states[state].is_history() ? no_index : state;
}

// Puts a state and its ancestors in their lanes, unless one of those holds another state.
bool claim(const ChartData& chart, Configuration lanes, Index state) {
  Index top = state;
  for (; !is_active(chart, lanes, top); top = chart.states[top].parent)
    if (lanes[chart.states[top].lane] != no_index) return false;
  for (; state != top; state = chart.states[state].parent) lanes[chart.states[state].lane] = state;
  return true;
}

// `states` were in document order, so their reverse has each one before its former ancestors.
void claim_all(const ChartData& chart, Configuration lanes, std::span<const Index> states) {
  for (std::size_t at = states.size(); at-- > 0;)
    if (states[at] != no_index) claim(chart, lanes, states[at]);
}

// Entering a final state has effects of its own, and each behaviour's hooks must balance.
bool must_enter_again(const NamedActiveState& before, const State& state, MachineStatus status) {
  const bool final = state.kind == StateKind::final;
  return status == MachineStatus::running &&
         ((final && (!before.final || state.parent == 0)) ||
          (before.behaviour && *before.behaviour != state.behaviour));
}

class HistoryMatch {
 public:
  HistoryMatch(const ChartData& chart, Configuration configuration)
      : chart_(chart), configuration_(configuration), lanes_(configuration.size(), no_index) {}

  // Returns whether the record is just what was saved.
  bool write(const NamedHistory& history, bool deep) {
    const Index parent = find_state(chart_, history.state);
    if (parent == no_index) return false;
    const State& state = chart_.states[parent];
    const Index record = deep ? state.deep_record : state.shallow_record;
    if (record == no_index || configuration_[record] != no_index) return false;
    std::vector<Index> states;
    for (const std::string& name : history.states)
      if (const Index found = find_state(chart_, name);
          found != no_index && chart_.contains(parent, found))
        states.push_back(found);
    if (states.empty()) return false;

    lanes_[state.lane] = parent;
    claim_all(chart_, lanes_, states);
    planner_.complete_below(chart_, lanes_, parent);
    const Configuration below =
        Configuration(lanes_).subspan(state.lane + 1, state.end_lane - state.lane - 1);
    const Configuration recorded = deep ? below : below.first(1);
    std::copy(recorded.begin(), recorded.end(), configuration_.begin() + record);
    const bool exact = holds_just(recorded, states) && states.size() == history.states.size();
    std::fill(lanes_.begin() + state.lane, lanes_.begin() + state.end_lane, no_index);
    return exact || (!deep && state.kind == StateKind::parallel);
  }

 private:
  static bool holds_just(ConstConfiguration lanes, std::span<const Index> states) {
    std::set<Index> held(lanes.begin(), lanes.end());
    held.erase(no_index);
    return held == std::set<Index>(states.begin(), states.end());
  }

  const ChartData& chart_;
  Configuration configuration_;
  std::vector<Index> lanes_;
  Planner planner_;
};

// How alike two alarms are, from best to worst: the same; another duration; another cond; both;
// another target.
constexpr int likenesses = 5;
std::array<std::string, 6> key_of(const NamedAlarm& alarm, int likeness) {
  const auto part = [&](const std::string& text, bool counts) { return counts ? text : ""; };
  return {alarm.state,
          alarm.cooldown ? "cooldown" : "after",
          alarm.event,
          part(alarm.target, likeness != 4),
          part(alarm.cond, likeness != 2 && likeness != 3),
          part(alarm.length, likeness != 1 && likeness != 3)};
}

std::string describe_invoke(const Invoke& invoke) {
  std::string text = "invoke";
  const auto add = [&](std::string_view attribute, const Expr& value) {
    if (value.absent()) return;
    text += value.op == Op::constant ? join(" ", attribute, "=", value.text)
                                     : join(" ", attribute, "expr");
  };
  if (!invoke.id.empty()) text += " id=" + invoke.id;
  add("type", invoke.type);
  add("src", invoke.source);
  if (!invoke.data.content.absent()) text += " content";
  if (invoke.chart != nullptr && !invoke.chart->name.empty()) text += " name=" + invoke.chart->name;
  return text;
}

}  // namespace

Survivors match_states(const NamedState& named, const ChartData& chart) {
  Survivors survivors{.configuration = std::vector<Index>(chart.configuration_size, no_index)};
  for (const NamedActiveState& state : named.states)
    survivors.kept.push_back(find_state(chart, state.name));
  std::vector<Index> claimed(chart.lane_count, no_index);
  claimed[0] = survivors.configuration[0] = 0;
  for (std::size_t at = 0; at < survivors.kept.size(); ++at)
    if (named.states[at].leaf && survivors.kept[at] != no_index)
      claim(chart, claimed, survivors.kept[at]);
  claim_all(chart, claimed, survivors.kept);

  for (std::size_t at = 0; at < survivors.kept.size(); ++at) {
    Index& state = survivors.kept[at];
    if (state == no_index) continue;
    if (is_active(chart, claimed, state) && !is_active(chart, survivors.configuration, state) &&
        !must_enter_again(named.states[at], chart.states[state], named.status))
      survivors.configuration[chart.states[state].lane] = state;
    else
      state = no_index;
  }
  for (Index lane = 0; lane < chart.lane_count; ++lane)
    if (claimed[lane] != survivors.configuration[lane]) survivors.targets.push_back(claimed[lane]);
  return survivors;
}

// A history that changed its type takes what the other type recorded.
std::vector<const NamedHistory*> match_history(const NamedState& named, const ChartData& chart,
                                               Configuration configuration) {
  std::vector<const NamedHistory*> inexact;
  if (named.history.empty()) return inexact;
  HistoryMatch match(chart, configuration);
  for (const NamedHistory& history : named.history)
    if (!match.write(history, history.deep)) inexact.push_back(&history);
  for (const NamedHistory* history : inexact) match.write(*history, !history->deep);
  return inexact;
}

NamedAlarm describe_alarm(const ChartData& chart, Index alarm) {
  const bool cooldown = chart.alarms[alarm].is_cooldown;
  const Transition& transition = chart.transitions[chart.alarms[alarm].transition];
  std::string target;
  for (const Index state : transition.targets)
    target += join(target.empty() ? "" : " ", chart.states[state].name);
  return {chart.states[transition.source].name,
          cooldown,
          chart.repeats(alarm),
          transition.event,
          std::move(target),
          transition.cond,
          cooldown ? transition.cooldown : transition.after};
}

bool is_other_period(const NamedAlarm& saved, const ChartData& chart, Index alarm) {
  return chart.repeats(alarm) &&
         (!saved.every || saved.length != chart.transitions[chart.alarms[alarm].transition].after);
}

std::vector<Index> match_alarms(std::span<const NamedAlarm> alarms, const ChartData& chart) {
  std::set<Index> states;
  for (const NamedAlarm& named : alarms) states.insert(find_state(chart, named.state));
  states.erase(no_index);
  std::map<Index, NamedAlarm> free;
  for (const Index state : states)
    for (const Index alarm : chart.states[state].alarms) free[alarm] = describe_alarm(chart, alarm);

  std::vector<Index> matches(alarms.size(), no_index);
  std::size_t left = alarms.size();
  for (int likeness = 0; likeness < likenesses && left > 0; ++likeness) {
    std::multimap<std::array<std::string, 6>, Index> by_key;
    for (const auto& [alarm, written] : free) by_key.emplace(key_of(written, likeness), alarm);
    for (std::size_t at = 0; at < alarms.size(); ++at) {
      if (matches[at] != no_index) continue;
      const auto key = key_of(alarms[at], likeness);
      const auto first = by_key.lower_bound(key);
      if (first == by_key.end() || first->first != key) continue;
      matches[at] = first->second;
      free.erase(first->second);
      by_key.erase(first);
      --left;
    }
  }
  return matches;
}

InvokeNames invokes_by_name(const ChartData& chart, std::span<const Index> states) {
  InvokeNames names;
  for (const Index state : states) {
    if (state == no_index) continue;
    std::map<std::string, std::size_t> alike;
    for (const Index invoke : chart.states[state].invokes) {
      std::string element = describe_invoke(chart.invokes[invoke]);
      if (const std::size_t count = ++alike[element]; count > 1)
        element += " #" + std::to_string(count);
      names.emplace(std::pair(chart.states[state].name, std::move(element)), invoke);
    }
  }
  return names;
}

}  // namespace strata::detail::inline migrate
