#include "machine/clock.hpp"

#include <algorithm>

#include "machine/operations.hpp"
#include "machine/sending.hpp"
#include "run/children.hpp"
#include "run/deadlines.hpp"

namespace strata::detail::inline machine {
namespace {

constexpr std::int64_t nanoseconds_per_microstep = 1000;  // what game time adds to the budget
/// A shorter piece of a step goes to its neighbour, so that rounding splits no fixed tick.
constexpr std::int64_t shortest_piece = 100'000;

void take_timer(Run& run) {
  STRATA_ASSERT(next_send(*run.instance) <= run.instance->now);
  Extras& extras = *run.instance->extras;
  StackArena arena(&extras.memory);
  PackedEvent message(arena.get());
  extras.timers.pop(message);
  deliver(run, message, place_of(message));
  raise_failure(run);
  if (!run.halted()) settle(run, false);
}

// The first child after the one with this serial that may have a timer due.
Child* next_child_due(const Instance& instance, std::uint64_t after) {
  Children& children = instance.extras->children;
  children.wake_first_due(instance.now);
  Child* due = nullptr;
  for_each_awake(children, [&](Child& child) {
    if (child.serial > after && child.is_running_chart() &&
        child.session->instance.wake <= instance.now)
      due = &child;
    return due == nullptr;
  });
  return due;
}

// Timers are taken one at a time, since the first may cancel the second.
void take_due(Run& run, std::int64_t since) {
  if (next_alarm(*run.instance, since) <= run.instance->now) poll_guards(run);
  while (!run.halted() && !run.ran_away() && next_send(*run.instance) <= run.instance->now)
    take_timer(run);

  // Likewise, the parent hears what one child's timers led to before the next child's are taken.
  for (std::uint64_t last = 0; !run.halted() && has_children(*run.instance) && !run.ran_away();) {
    Child* const child = next_child_due(*run.instance, last);
    if (child == nullptr) return settle_if_needed(run);
    last = child->serial;
    const bool goes_on = within_child(run, *child, [&](Run& inner) {
      take_due(inner, since);
      if (!inner.halted()) refresh_wake(*inner.instance);
    });
    if (!goes_on) return;
    if (run.extras().children.has_roster()) let_sleep(run, *child);
    if (!run.extras().external.empty()) settle(run, false);
  }
}

// Calls the `step` hooks and takes the timers by turns.
void pass_timers(Run& run, std::int64_t end) {
  for_each_session(*run.instance, [&](const Instance& session) {
    if (session.extras != nullptr)
      run.budget.allow(4 * microstep_work * std::ssize(session.extras->timers));
  });
  std::int64_t stepped_to = run.instance->now;  // by the hooks
  for (bool has_stepped_all = false; !run.halted() && !run.budget.ran_away();) {
    const std::int64_t since = run.instance->now;
    const std::int64_t due = std::max(next_due(*run.instance, since), since);
    const std::int64_t now = std::min(due, end);
    run.budget.forgive((now - since) / nanoseconds_per_microstep * microstep_work);
    run.instance->now = now;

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
}

}  // namespace

void poll_elapsed(Run& run) {
  const Node& node = *run.instance->node;
  if (run.halted() || node.status != MachineStatus::running) return;
  if (node.interned()
          ? node.watches_time
          : run.program().reads_elapsed &&
                run.program().any_has(&LinkedState::watches_time, configuration_of(*run.instance)))
    poll_guards(run);
  within_awake_children(
      run, [](const Instance& child) { return child.program->polls_elapsed; }, poll_elapsed);
  settle_if_needed(run);
}

void pass_time(Run& run, std::int64_t end) {
  STRATA_ASSERT(run.parent == nullptr && run.plan == nullptr && end >= run.instance->now);
  if (run.instance->wake <= end) {
    pass_timers(run, end);
  } else {
    const std::int64_t since = std::exchange(run.instance->now, end);
    run.budget.forgive((end - since) / nanoseconds_per_microstep * microstep_work);
    run_hooks(run, HookKind::step, Duration::from_nanoseconds(end - since));
  }
  if (run.destroyed()) return;
  for_each_session(*run.instance, [&](Instance& session) { session.now = end; });
  if (run.program().polls_elapsed && !run.budget.ran_away()) poll_elapsed(run);
  if (!run.destroyed() && run.instance->wake <= end) refresh_wake(*run.instance);
}

}  // namespace strata::detail::inline machine
