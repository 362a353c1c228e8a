#include "migrate/pauses.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "migrate/matching.hpp"
#include "run/extras.hpp"
#include "run/pauses.hpp"

namespace strata::detail::inline migrate {
namespace {

Duration time_of(std::uint64_t word) {
  return Duration::from_nanoseconds(
      static_cast<std::int64_t>(std::min<std::uint64_t>(word, Duration::max_nanoseconds)));
}

std::uint64_t word_of(Duration time) { return static_cast<std::uint64_t>(time.nanoseconds()); }

// Visits the alarms that a history pauses.
template <class Visit>
void for_each_paused_alarm(const Instance& instance, const Pause& pause, const Visit& visit) {
  const ChartData& chart = *instance.program->chart;
  for_each_restored(chart, configuration_of(instance), pause.history, [&](Index state) {
    for (const Index alarm : chart.states[state].alarms)
      if (!chart.alarms[alarm].is_cooldown) visit(alarm, paused_alarm(instance, pause, alarm));
  });
}

void rebuild_pause(const NamedPause& saved, Instance& instance, const Pause& pause) {
  const ChartData& chart = *instance.program->chart;
  const auto is_restored = [&](Index state) {
    return state != no_index && !chart.states[state].is_history() &&
           restores(chart, configuration_of(instance), pause.history, state);
  };
  for (const NamedActiveState& state : saved.states)
    if (const Index index = chart.state_names.find(state.name); is_restored(index))
      *paused_age(instance, pause, index) = word_of(state.elapsed);
  const std::vector<Index> matches = match_alarms(saved.alarms, chart);
  for (std::size_t at = 0; at < matches.size(); ++at) {
    const NamedAlarm& alarm = saved.alarms[at];
    if (matches[at] == no_index || alarm.cooldown ||
        !is_restored(chart.state_names.find(alarm.state)) ||
        is_other_period(alarm, chart, matches[at]))
      continue;
    std::uint64_t* const words = paused_alarm(instance, pause, matches[at]);
    words[0] = word_of(alarm.remaining);
    words[1] = word_of(alarm.total);
  }
}

}  // namespace

void capture_pauses(const Instance& instance, NamedState& named) {
  const ChartData& chart = *instance.program->chart;
  for (const Pause& pause : instance.program->layout.pauses) {
    NamedPause saved{chart.states[pause.history].name};
    for_each_restored(chart, configuration_of(instance), pause.history, [&](Index state) {
      saved.states.push_back(
          {chart.states[state].name, time_of(*paused_age(instance, pause, state))});
    });
    for_each_paused_alarm(instance, pause, [&](Index alarm, const std::uint64_t* words) {
      if (words[1] == starts_afresh) return;
      NamedAlarm& added = saved.alarms.emplace_back(describe_alarm(chart, alarm));
      added.remaining = time_of(words[0]);
      added.total = time_of(words[1]);
    });
    if (!saved.states.empty()) named.pauses.push_back(std::move(saved));
  }
}

void rebuild_pauses(const NamedState& named, Instance& instance, TransferNotes& notes) {
  const ProgramData& program = *instance.program;
  for (const Pause& pause : program.layout.pauses)
    for_each_paused_alarm(instance, pause,
                          [](Index /*alarm*/, std::uint64_t* words) { words[1] = starts_afresh; });
  for (const NamedPause& saved : named.pauses) {
    const Index history = program.chart->state_names.find(saved.history);
    if (history != no_index && program.chart->states[history].resumes)
      rebuild_pause(saved, instance, pause_of(program, history));
    else
      notes.lose(
          join("the timers that history '", saved.history, "' had paused will start afresh"));
  }
}

}  // namespace strata::detail::inline migrate
