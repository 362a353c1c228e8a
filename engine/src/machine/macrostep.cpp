#include "machine/macrostep.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "code/evaluator.hpp"
#include "machine/actions.hpp"
#include "machine/dispatch.hpp"
#include "machine/invoking.hpp"
#include "machine/stopping.hpp"
#include "run/children.hpp"
#include "run/logging.hpp"

namespace strata::detail::inline machine {
namespace {

// Offers `Extras::current` to the chart. Returns whether a transition or a hook took it.
bool offer_current(Run& run) {
  const PackedEvent& message = run.instance->extras->current;
  const Plan* const plan = microstep(run, message.event);
  if (plan == nullptr && !run.halted() && message.origin == Origin::platform)
    log_unhandled(run, message);
  count_microstep(run, plan);
  return plan != nullptr;
}

// The same for an event that has just arrived. If it is buffered, it replaces one that waits.
bool offer_new(Run& run) {
  const bool taken = offer_current(run);
  if (run.halted() || !run.chart().buffers_events) return taken;
  Extras& extras = *run.instance->extras;
  const Index event = extras.current.event;
  const std::int64_t buffer = run.chart().events[event].buffer.nanoseconds();
  if (buffer == 0) return taken;
  extras.buffered.remove_if([&](const Delayed& older) { return older.message.event == event; });
  if (taken) return true;
  extras.buffered.push_back(
      {PackedEvent(extras.current, &extras.memory), run.instance->now + buffer, buffer});
  run.instance->wake = 0;
  Origin& origin = extras.buffered.back().message.origin;
  origin = std::min(origin, Origin::chart);  // the game does not send it again
  return false;
}

void make_current(Run& run) {
  Extras& extras = *run.instance->extras;
  ++extras.event_count;
  run.set_event(extras.current.event, &extras.current);
}

// Returns whether eventless transitions must be looked for again. An error that nothing took
// changed nothing, and looking again would only repeat a failing guard without end.
bool take_internal(Run& run) {
  Extras& extras = *run.instance->extras;
  extras.internal.pop(extras.current);
  make_current(run);
  const bool is_error =
      extras.current.origin == Origin::platform && extras.current.find(PartKind::error).is_text();
  return offer_new(run) || !is_error;
}

// Offers the buffered events, oldest first, until one is taken.
bool take_buffered(Run& run) {
  run.to_do.offer_buffered = false;
  Extras& extras = *run.instance->extras;
  drop_expired(*run.instance);
  for (auto at = extras.buffered.begin(); at != extras.buffered.end(); ++at) {
    extras.current = at->message;
    make_current(run);
    const bool taken = offer_current(run);
    if (run.halted()) return false;
    if (!taken) continue;
    extras.buffered.erase(at);
    return true;
  }
  return false;
}

void check_invariants(Run& run) {
  run.budget.spend(std::ssize(run.chart().invariants));
  for (const Invariant& invariant : run.chart().invariants) {
    const TextScope texts(run);
    const bool holds = evaluate(run, invariant.holds).truth();
    if (run.halted()) return;
    const PendingFailure failure = run.failure.take();
    const std::string cause = failure ? join(": ", failure->cause) : "";
    if (failure || !holds)
      write_log(run, LogKind::invariant, "broken-invariant",
                join("the invariant '", invariant.cond, "' does not hold", cause),
                &invariant.place);
  }
}

bool has_events(const Instance& instance) {
  const Extras* const extras = instance.extras;
  if (extras == nullptr) return false;
  bool any = !extras->external.empty() || !extras->internal.empty();
  for_each_awake_session(extras->children,
                         [&](const Instance& child) { any = any || has_events(child); });
  return any;
}

// Returns whether any child had something to do.
bool run_children(Run& run) {
  bool any = false;
  within_awake_children(run, has_events, [&](Run& inner) {
    any = true;
    settle(inner, false);
  });
  return any;
}

void finish_chart(Run& run) {
  const Index final_state = uncache(*run.instance)[1];
  STRATA_ASSERT(run.chart().states[final_state].kind == StateKind::final);
  notify(run, &Observer::on_finish);
  exit_all(run, *run.program().cache->finished, final_state);
}

// A child that waits only for timers takes those in its turn.
bool heeds_other_charts(const Instance& child) {
  const Node& node = *child.node;
  return node.has_polled || has_children(child) || count_buffered(child) > 0 ||
         child.program->options().check_invariants ||
         (!node.interned() &&
          child.program->any_has(&LinkedState::has_polled, configuration_of(child)));
}

void poll_children(Run& run, const void* except) {
  within_awake_children(run, heeds_other_charts, [&](Run& inner) {
    if (inner.instance->block != except) poll_guards(inner);
    poll_children(inner, except);
  });
}

// Charts share the game's object, so a transition of one may enable those of the others. Returns
// whether the root must poll its own guards.
bool tell_other_charts(Run& root) {
  STRATA_ASSERT(root.parent == nullptr);
  const void* const changed = std::exchange(root.to_do.changed_chart, nullptr);
  poll_children(root, changed);
  if (root.halted() || changed == root.instance->block) return false;
  root.to_do.offer_buffered = count_buffered(*root.instance) > 0;
  return true;
}

// One turn of the loop after the macrostep. Returns whether there was anything to do.
bool take_next(Run& run, bool& poll) {
  STRATA_ASSERT(run.instance->extras == nullptr || run.instance->extras->internal.empty());
  Extras* const extras = run.instance->extras;
  if (extras != nullptr && !extras->to_invoke.empty()) {
    start_invocations(run);
    return true;
  }
  if (run.program().options().check_invariants) check_invariants(run);
  if (extras == nullptr || run.halted()) return false;
  if (run.to_do.offer_buffered) {
    poll = take_buffered(run);
    return true;
  }
  const bool children_ran = !extras->children.empty() && run_children(run);
  if (run.halted()) return false;
  if (run.to_do.changed_chart != nullptr) {
    poll = tell_other_charts(run);
    return true;
  }
  if (extras->external.empty()) return children_ran;
  extras->external.pop(extras->current);
  take_external(run);
  poll = true;
  return true;
}

void reset(Run& run) {
  Instance& instance = *run.instance;
  const Layout& layout = run.program().layout;
  const std::uint64_t random = layout.random == no_index ? 0 : instance.block[layout.random];
  std::copy(layout.initial.begin(), layout.initial.end(), instance.block);
  if (layout.random != no_index) instance.block[layout.random] = random;
  if (instance.extras != nullptr) {
    instance.extras->current.reset(no_index, Origin::game);
    instance.extras->strings.clear();
  }
  if (run.program().string_count > 0) run.extras().strings.resize(run.program().string_count);
  if (run.program().script != nullptr) run.extras().script = run.program().script->open();
}

}  // namespace

void begin(Run& run, const PackedEvent* arguments) {
  STRATA_ASSERT(!run.halted() && run.plan == nullptr);
  reset(run);
  if (run.program().script != nullptr && run.extras().script == nullptr) {
    run.instance->node = run.program().cache->stopped;
    return run_away(run, "there is not enough memory for the chart's scripts", nullptr);
  }
  run.set_event(no_index, arguments);
  for (const ActionList& actions : run.chart().setup) {
    run_actions(run, actions);
    if (run.halted()) return;
  }
  run.message = nullptr;
  execute(run, plan_start(run));
  if (run.instance->extras != nullptr && run.parent == nullptr)
    run.budget.allow(2 * microstep_work * std::ssize(run.instance->extras->external.messages()));
  settle(run, true);
}

void take_external(Run& run) {
  Extras& extras = *run.instance->extras;
  make_current(run);
  run.budget.spend(std::ssize(extras.children) / items_per_work);
  if (!extras.children.empty()) preview_event(run, extras.current);
  if (!run.halted()) offer_new(run);
}

void note_change(Run& run) {
  if (count_buffered(*run.instance) > 0) run.to_do.offer_buffered = run.to_do.any = true;
  Run& root = run.root();
  if (!has_children(*root.instance)) return;
  const void* const own = run.instance->block;  // which stays where it is when the machine moves
  root.to_do.changed_chart =
      root.to_do.changed_chart == nullptr || root.to_do.changed_chart == own ? own : &root;
  root.to_do.any = true;
}

void poll_guards(Run& run) {
  run.to_do.offer_buffered = count_buffered(*run.instance) > 0;
  if (run.to_do.offer_buffered || run.to_do.any || run.halted() || run.ran_away() ||
      run.program().options().check_invariants) [[unlikely]]
    return settle(run, true);
  const Plan* const plan = run.instance->node->has_eventless ? microstep(run, no_index) : nullptr;
  if (plan == nullptr) return settle_if_needed(run);
  count_microstep(run, plan);
  settle(run, true);
}

void poll_all_guards(Run& run) {
  poll_guards(run);
  if (run.halted() || !has_children(*run.instance)) return;
  within_awake_children(
      run, [](const Instance& /*child*/) { return true; }, poll_all_guards);
  settle_if_needed(run);
}

void settle(Run& run, bool poll) {
  STRATA_ASSERT(run.plan == nullptr);
  const Budget& budget = run.root().budget;
  while (!run.halted()) {
    if (run.to_do.finish) return finish_chart(run);
    if (budget.ran_away()) return;
    if (poll && run.instance->node->has_eventless) {
      const Plan* const plan = microstep(run, no_index);
      if (plan != nullptr) count_microstep(run, plan);
      poll = plan != nullptr;
      continue;
    }
    poll = false;
    if (run.instance->extras != nullptr && !run.instance->extras->internal.empty()) {
      poll = take_internal(run);
    } else if (!take_next(run, poll)) {
      break;
    }
  }
  run.to_do.any = run.to_do.offer_buffered = false;
}

}  // namespace strata::detail::inline machine
