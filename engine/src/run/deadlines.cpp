#include "run/deadlines.hpp"

#include "run/activity.hpp"
#include "run/children.hpp"

namespace strata::detail::inline run {
namespace {

// The first alarm after `since` that holds back a buffered event, while that still waits.
std::int64_t next_release(const Instance& instance, std::int64_t since) {
  const ChartData& chart = *instance.program->chart;
  std::int64_t next = never;
  for (const Delayed& waiting : instance.extras->buffered)
    for (const Index state : configuration_of(instance).first(chart.lane_count)) {
      if (state == no_index) continue;
      for (const Index alarm : chart.states[state].alarms) {
        const std::int64_t deadline = deadline_of(instance, alarm);
        if (deadline > since && deadline < waiting.due &&
            chart.matches(chart.transitions[chart.alarms[alarm].transition], waiting.message.event))
          next = std::min(next, deadline);
      }
    }
  return next;
}

}  // namespace

bool has_alarm(const Instance& instance, Index alarm) {
  const ChartData& chart = *instance.program->chart;
  return chart.alarms[alarm].is_cooldown ||
         is_active(instance, chart.transitions[chart.alarms[alarm].transition].source);
}

std::int64_t next_alarm_slowly(const Instance& instance, std::int64_t since) {
  const ProgramData& program = *instance.program;
  if (program.chart->alarms.empty() || instance.node->status != MachineStatus::running)
    return never;
  std::int64_t next = next_release(instance, since);
  program.for_each_alarm(configuration_of(instance), [&](Index word) {
    next = std::min(next, first_deadline(instance, {&word, 1}, since));
  });
  return next;
}

std::int64_t next_due_below(const Instance& instance, std::int64_t since) {
  const Children& children = instance.extras->children;
  std::int64_t next = children.first_alarm_asleep();
  for_each_awake_session(children, [&](const Instance& session) {
    if (session.wake < next) next = std::min(next, next_due(session, since));
  });
  return next;
}

void refresh_wake(Instance& instance) {
  instance.wake = never;
  if (instance.node->status != MachineStatus::running) return;
  if (instance.extras != nullptr) drop_expired(instance);
  // A cooldown runs on while its state is inactive, and that state may be entered at any time.
  instance.wake =
      std::min(next_alarm(instance, instance.now),
               first_deadline(instance, instance.program->eventless_cooldowns, instance.now));
  if (instance.extras == nullptr) return;
  const Children& children = instance.extras->children;
  instance.wake = std::min({instance.wake, next_send(instance), children.first_alarm_asleep()});
  if (!instance.extras->buffered.empty()) instance.wake = 0;  // every step begins by offering them
  for_each_awake_session(children, [&](Instance& session) {
    session.now = instance.now;
    if (session.wake <= session.now) refresh_wake(session);
    instance.wake = std::min(instance.wake, session.wake);
  });
}

}  // namespace strata::detail::inline run
