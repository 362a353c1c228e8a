#include "machine/clock.hpp"

#include <algorithm>

#include "machine/operations.hpp"
#include "machine/sending.hpp"
#include "run/activity.hpp"

namespace strata::detail::inline machine {
namespace {

constexpr std::int64_t nanoseconds_per_microstep = 1000;  // what game time adds to the budget
/// A shorter piece of a step goes to its neighbour, so that rounding splits no fixed tick.
constexpr std::int64_t shortest_piece = 100'000;

bool is_eventless(const ChartData& chart, Index alarm) {
  return chart.transitions[chart.alarms[alarm].transition].events.empty();
}

// The deadline of an alarm that the clock would stop at after `since`.
std::int64_t stop_for(const Instance& instance, Index alarm, std::int64_t since) {
  const std::int64_t deadline = deadline_of(instance, alarm);
  return deadline > since && is_eventless(*instance.program->chart, alarm) ? deadline : never;
}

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

std::int64_t next_alarm(const Instance& instance, std::int64_t since) {
  const ChartData& chart = *instance.program->chart;
  std::int64_t next = never;
  if (chart.alarms.empty() || instance.node->status != MachineStatus::running) return next;
  const ConstConfiguration configuration = configuration_of(instance);
  for (const Index lane : chart.eventless_lanes)
    if (configuration[lane] != no_index)
      for (const Index alarm : chart.states[configuration[lane]].alarms)
        next = std::min(next, stop_for(instance, alarm, since));
  return instance.extras == nullptr ? next : std::min(next, next_release(instance, since));
}

std::int64_t next_send(const Instance& instance) {
  return instance.extras == nullptr ? never : instance.extras->timers.next_due();
}

// A cooldown runs on while its state is inactive, and that state may be entered at any time.
void refresh_wake(Instance& instance) {
  const ProgramData& program = *instance.program;
  if (program.layout.wake == no_index || instance.node->status != MachineStatus::running ||
      static_cast<std::int64_t>(instance.block[program.layout.wake]) > instance.now)
    return;
  std::int64_t wake = next_alarm(instance, instance.now);
  for (const Index alarm : program.eventless_cooldowns)
    wake = std::min(wake, stop_for(instance, alarm, instance.now));
  instance.block[program.layout.wake] = static_cast<std::uint64_t>(wake);
}

void take_timer(Run& run) {
  STRATA_ASSERT(next_send(*run.instance) <= run.instance->now);
  Extras& extras = *run.instance->extras;
  StackArena arena(&extras.memory);
  Message message(arena.get());
  extras.timers.pop(message);
  deliver(run, message, place_of(message));
  raise_failure(run);
  if (!run.halted()) settle(run, false);
}

// Timers are taken one at a time, since the first may cancel the second.
void take_due(Run& run, std::int64_t since) {
  if (next_alarm(*run.instance, since) <= run.instance->now) poll_guards(run);
  while (!run.halted() && !run.ran_away() && next_send(*run.instance) <= run.instance->now)
    take_timer(run);

  // Likewise, the parent hears what one child's timers led to before the next child's are taken.
  std::uint64_t last_child = 0;
  for (bool heard = !run.chart().invokes.empty(); heard && !run.halted() && !run.ran_away();) {
    heard = false;
    within_children(run, [&](Run& inner) {
      if (heard || inner.child->serial <= last_child) return;
      last_child = inner.child->serial;
      take_due(inner, since);
      heard = !run.halted() && !run.extras().external.empty();
    });
    settle(run, false);
  }
}

void set_clocks(Instance& instance, std::int64_t now) {
  STRATA_ASSERT(now >= instance.now);
  for_each_session(instance, [&](Instance& session) { session.now = now; });
}

// A guard that reads Elapsed() changes with no timer to say when.
void poll_elapsed(Run& run) {
  if (run.halted() || run.instance->node->status != MachineStatus::running) return;
  if (run.program().watches_time(configuration_of(*run.instance))) poll_guards(run);
  if (run.halted() || run.chart().invokes.empty()) return;
  within_children(run, poll_elapsed);
  settle(run, false);
}

}  // namespace

std::int64_t next_due(const Instance& instance) {
  std::int64_t next = never;
  for_each_session(instance, [&](const Instance& session) {
    next = std::min({next, next_alarm(session, instance.now), next_send(session)});
  });
  return next;
}

std::int64_t earliest_due(const Instance& instance) {
  std::int64_t earliest = never;
  for_each_session(instance, [&](const Instance& session) {
    const Index wake = session.program->layout.wake;
    if (session.node->status != MachineStatus::running) return;
    if (wake != no_index)
      earliest = std::min(earliest, static_cast<std::int64_t>(session.block[wake]));
    earliest = std::min(earliest, next_send(session));
    if (count_buffered(session) > 0) earliest = 0;  // every step begins by offering them
  });
  return earliest;
}

void pass_time(Run& run, std::int64_t end) {
  STRATA_ASSERT(run.parent == nullptr && run.plan == nullptr);
  for_each_session(*run.instance, [&](const Instance& session) {
    if (session.extras != nullptr)
      run.budget.allow(4 * microstep_work * std::ssize(session.extras->timers.pending()));
  });
  std::int64_t stepped_to = run.instance->now;  // by the `step` hooks
  for (bool has_stepped_all = false; !run.halted() && !run.budget.ran_away();) {
    const std::int64_t since = run.instance->now;
    const std::int64_t due =
        earliest_due(*run.instance) > end ? never : std::max(next_due(*run.instance), since);
    const std::int64_t now = std::min(due, end);
    run.budget.forgive((now - since) / nanoseconds_per_microstep * microstep_work);
    set_clocks(*run.instance, now);

    const std::int64_t until = end - now < shortest_piece ? end : now;
    if (!has_stepped_all && (until == end || until - stepped_to >= shortest_piece)) {
      has_stepped_all = until == end;
      run_hooks(run, HookKind::step, Duration::from_nanoseconds(until - stepped_to));
      stepped_to = until;
    }
    if (due > end || run.halted() || run.budget.ran_away()) break;
    take_due(run, since);
    count_microstep(run, nullptr);
  }
  if (run.destroyed()) return;
  set_clocks(*run.instance, end);
  if (!run.budget.ran_away()) poll_elapsed(run);
  if (!run.destroyed()) for_each_session(*run.instance, refresh_wake);
}

void arm(Run& run, Index alarm, Duration duration) {
  STRATA_ASSERT(alarm < run.chart().alarms.size() && duration.nanoseconds() >= 0);
  const Layout& layout = run.program().layout;
  std::uint64_t* const block = run.instance->block;
  const auto deadline = static_cast<std::uint64_t>(run.instance->now + duration.nanoseconds());
  block[layout.deadline(alarm)] = deadline;
  block[layout.deadline(alarm) + 1] = static_cast<std::uint64_t>(duration.nanoseconds());
  if (is_eventless(run.chart(), alarm)) block[layout.wake] = std::min(block[layout.wake], deadline);
}

}  // namespace strata::detail::inline machine
