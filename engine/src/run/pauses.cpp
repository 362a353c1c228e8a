#include "run/pauses.hpp"

#include <algorithm>

#include "run/deadlines.hpp"

namespace strata::detail::inline run {

const Pause& pause_of(const ProgramData& program, Index history) {
  const std::vector<Pause>& pauses = program.layout.pauses;
  const auto found = std::partition_point(
      pauses.begin(), pauses.end(), [&](const Pause& pause) { return pause.history < history; });
  STRATA_ASSERT(found != pauses.end() && found->history == history);
  return *found;
}

std::uint64_t* paused_age(const Instance& instance, const Pause& pause, Index state) {
  const std::vector<State>& states = instance.program->chart->states;
  const std::vector<Index>& before = instance.program->layout.paused_words_before;
  const Index first_lane = states[states[pause.history].parent].lane + 1;
  const Index word = pause.first_word + before[states[state].lane] - before[first_lane];
  STRATA_ASSERT(word >= pause.first_word && word < pause.end_word);
  return instance.block + word;
}

std::uint64_t* paused_alarm(const Instance& instance, const Pause& pause, Index alarm) {
  const ChartData& chart = *instance.program->chart;
  STRATA_ASSERT(!chart.alarms[alarm].is_cooldown);
  return paused_age(instance, pause, chart.transitions[chart.alarms[alarm].transition].source) + 1 +
         std::size_t{2} * chart.alarms[alarm].position;
}

void freeze(Instance& instance, const Pause& pause) {
  const ChartData& chart = *instance.program->chart;
  const auto now = static_cast<std::uint64_t>(instance.now);
  std::fill(instance.block + pause.first_word, instance.block + pause.end_word, 0);
  const auto freeze_state = [&](Index state) {
    *paused_age(instance, pause, state) = now - instance.block[Layout::stamp(chart.states[state])];
    for (const Index alarm : chart.states[state].alarms) {
      if (chart.alarms[alarm].is_cooldown) continue;
      const std::uint64_t* const running =
          instance.block + instance.program->layout.deadlines[alarm];
      std::uint64_t* const paused = paused_alarm(instance, pause, alarm);
      // Equal states must give equal words, whenever an alarm was spent or ran out.
      paused[0] = deadline_of(instance, alarm) == never ? running[1]
                                                        : running[0] - std::min(running[0], now);
      paused[1] = paused[0] > 0 || chart.repeats(alarm) ? running[1] : 0;
    }
  };
  for_each_restored(chart, configuration_of(instance), pause.history, std::cref(freeze_state));
}

// Here and below, the bounds are for the words of a snapshot, which nothing has checked.
void resume_age(Instance& instance, const Pause& pause, Index state) {
  const auto now = static_cast<std::uint64_t>(instance.now);
  instance.block[Layout::stamp(instance.program->chart->states[state])] =
      now - std::min(*paused_age(instance, pause, state), now);
}

bool resume_alarm(Instance& instance, const Pause& pause, Index alarm) {
  const ChartData& chart = *instance.program->chart;
  const std::uint64_t* const paused = paused_alarm(instance, pause, alarm);
  const std::uint64_t total = paused[1];
  if (total > std::uint64_t{Duration::max_nanoseconds} || (total == 0 && chart.repeats(alarm)))
    return false;
  std::uint64_t* const running = instance.block + instance.program->layout.deadlines[alarm];
  running[0] = static_cast<std::uint64_t>(instance.now) + std::min(paused[0], total);
  running[1] = total;
  if (chart.stops_clock(alarm))
    instance.wake = std::min(instance.wake, deadline_of(instance, alarm));
  return true;
}

}  // namespace strata::detail::inline run
