#include "recorder/tracker.hpp"

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

#include "chart/chart_data.hpp"
#include "strata/recorder.hpp"

namespace strata::detail::recorder {
namespace {

/// The list is rewritten whenever it changes, so a longer one would make a recording quadratic.
constexpr std::size_t most_timers = 64;

constexpr std::array<std::string_view, 4> timer_kinds = {"after", "cooldown", "send", "buffer"};

/// Whether `said` had to change.
bool update(std::string& said, std::string json) {
  if (said == json) return false;
  said = std::move(json);
  return true;
}

/// Unlike the time that remains, the end of a wait is the same in every frame.
std::string due(Duration now, Duration remaining) {
  return std::to_string(now.nanoseconds() + remaining.nanoseconds());
}

}  // namespace

Tracker::Tracker(Chart chart) : chart_(std::move(chart)) {
  for (Index state = 0; state < chart_.state_count(); ++state) {
    states_.push_back(quote(chart_.state_info(state).name));
    if (chart_.state_info(state).is_history()) history_states_.push_back(state);
  }
  for (Index transition = 0; transition < chart_.transition_count(); ++transition)
    transitions_.push_back(quote(transition_key(chart_, transition)));
  for (Index variable = 0; variable < chart_.variable_count(); ++variable)
    variables_.push_back(quote(chart_.variable_info(variable).name));
  forget();
}

void Tracker::forget() {
  said_ = {.values = std::vector<std::string>(variables_.size(), "null"),
           .history = std::vector<std::string>(history_states_.size(), "[]")};
}

std::string Tracker::sources() const {
  Items list;
  for (const Source& source : chart_.sources()) {
    if (!source.use.empty()) continue;
    Items members;
    members.put("name", quote(source.name));
    members.put("text", quote(source.text));
    list.add(members.object());
  }
  return list.array();
}

std::string Tracker::usual_model() const {
  const std::string& name = data_of(chart_).usual_model;
  return name.empty() ? "" : R"("datamodel":)" + quote(name) + ',';
}

std::string Tracker::names_of(std::span<const Index> states) const {
  Items names;
  for (const Index state : states) names.add(states_[state]);
  return names.array();
}

std::string Tracker::active_states(const View& machine) const {
  std::vector<Index> active;
  for (Index state = 1; state < chart_.state_count();) {
    if (machine.active_at(state))
      active.push_back(state++);
    else
      state = chart_.state_info(state).end;
  }
  return names_of(active);
}

std::string Tracker::candidates(std::span<const Candidate> candidates, Duration now) const {
  Items list;
  for (const Candidate& candidate : candidates) {
    const Verdict verdict = candidate.verdict;
    Items members;
    members.put("transition", transitions_[candidate.transition]);
    members.put("verdict", word_for(verdict, recorded_verdicts));
    if (candidate.by != no_index)
      members.put("by", (verdict == Verdict::handled ? states_ : transitions_)[candidate.by]);
    if (verdict == Verdict::too_early || verdict == Verdict::cooling_down)
      members.put("due", due(now, candidate.remaining));
    if (!candidate.readings.empty()) members.put("readings", json_of(candidate.readings));
    list.add(members.object());
  }
  return list.array();
}

std::string Tracker::timers(const View& machine) const {
  Items list;
  for (const Timer& timer : machine.timers(most_timers)) {
    Items members;
    members.put("kind", word_for(timer.kind, timer_kinds));
    if (timer.transition != no_index) members.put("transition", transitions_[timer.transition]);
    if (!timer.event.empty()) members.put("event", quote(timer.event));
    if (!timer.id.empty()) members.put("id", quote(timer.id));
    members.put("due", due(machine.time(), timer.remaining));
    members.put("total", json_of(timer.total));
    list.add(members.object());
  }
  return list.array();
}

void Tracker::add_changes(const View& machine, Items& record) {
  if (update(said_.status, word_for(machine.status(), recorded_statuses)))
    record.put("status", said_.status);
  if (machine.status() == MachineStatus::unstarted) return;

  Items values;
  for (Index variable = 0; variable < variables_.size(); ++variable) {
    const VariableId id(variable, chart_.variable_info(variable).name);
    if (update(said_.values[variable], json_of(machine.get(id))))
      values.add(variables_[variable], said_.values[variable]);
  }
  if (!values.empty()) record.put("values", values.object());

  if (update(said_.timers, timers(machine))) record.put("timers", said_.timers);

  Items history;
  for (std::size_t i = 0; i < history_states_.size(); ++i)
    if (update(said_.history[i], names_of(machine.history(history_states_[i]))))
      history.add(states_[history_states_[i]], said_.history[i]);
  if (!history.empty()) record.put("history", history.object());
}

}  // namespace strata::detail::recorder
