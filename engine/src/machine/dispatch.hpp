// One microstep: from an event to a plan, by the cache if it knows, and through the plan's calls.
#pragma once

#include "machine/macrostep.hpp"
#include "plan/quick_test.hpp"
#include "run/run.hpp"

namespace strata::detail::inline machine {

const Plan& plan_start(Run& run);

/// Plans a microstep afresh, in the machine's scratch memory.
const Plan& make_plan(Run& run, const Microstep& step, ConstConfiguration next);

/// Moves the configuration into Extras, where the planner can change it.
Configuration uncache(Instance& instance);
/// The node for a configuration that Extras hold too: its own if it may have one, else `uncached`.
const Node* node_for(Instance& instance, ConstConfiguration configuration);

[[gnu::always_inline]] inline void execute(Run& run, const Plan& plan,
                                           std::span<const Call> calls) {
  STRATA_ASSERT(!run.halted() && !run.failure);
  STRATA_ASSERT(plan.end_stamp <= run.program().layout.initial.size());
  run.instance->node = plan.next;
  run.plan = &plan;
  for (const Call& call : calls) {
    run.call = &call;
    call.function(call.closure, run.object, run, 0);
    if (run.halted()) [[unlikely]]
      break;
  }
  run.plan = nullptr;
  // Only now, since exit hooks may ask how long the states were active that had these lanes.
  const Instance& instance = *run.instance;
  const auto now = static_cast<std::uint64_t>(instance.now);
  for (std::uint64_t *stamp = instance.block + plan.first_stamp,
                     *end = instance.block + plan.end_stamp;
       stamp != end; ++stamp)
    *static_cast<volatile std::uint64_t*>(stamp) = now;  // so short a loop is slower with vectors
}

inline void execute(Run& run, const Plan& plan) { execute(run, plan, plan.calls); }

/// Takes the transitions of an event, or the eventless ones for no_index, from some way along its
/// path. Returns their plan, which is valid until the next microstep, or null if nothing took it.
const Plan* microstep_slowly(Run& run, Index event, DecisionPath path);

[[gnu::always_inline]] inline const Plan* microstep(Run& run, Index event, DecisionPath path) {
  if (!path.is_at(DecisionKind::plan)) [[unlikely]]
    return path.is_at(DecisionKind::idle) ? nullptr : microstep_slowly(run, event, path);
  const Leaf& leaf = *static_cast<const Leaf*>(path.decision);
  execute(run, leaf.plan, leaf.calls());
  return &leaf.plan;
}

inline const Plan* microstep(Run& run, Index event) {
  return microstep(run, event, known_path(*run.instance->node, *run.instance, run.object, event));
}

/// Runs to completion from a path of eventless transitions, as `settle` does. The usual case of a
/// few microsteps that queue nothing stays here.
[[gnu::always_inline]] inline void come_to_rest(Run& run, DecisionPath path) {
  constexpr int uncounted_microsteps = 4;
  for (int taken = 1; const Plan* const plan = microstep(run, no_index, path); ++taken) {
    if (run.to_do.any || run.halted() || taken == uncounted_microsteps) [[unlikely]]
      return settle(run, true);
    if (plainly_rests(*plan->next, run.object)) return;
    path = known_path(*plan->next, *run.instance, run.object, no_index);
  }
  if (run.to_do.any) settle(run, false);
}

/// `adopt_direct_writes` for a machine and for the charts that it invoked.
void adopt_all_direct_writes(Run& run);

/// Calls the `step` or the `update` hooks of a machine and of the charts that it invoked.
void call_hooks_slowly(Run& run, HookKind kind, float dt);

[[gnu::always_inline]] inline void call_hooks(Run& run, std::span<const Hook> hooks, float dt) {
  STRATA_ASSERT(!run.halted() && run.plan == nullptr);
  for (const Hook& hook : hooks) {
    hook.call.function(hook.call.closure, run.object, run, dt);
    if (run.halted()) [[unlikely]]
      return;
  }
}

[[gnu::always_inline]] inline void call_hooks(Run& run, HookKind kind, float dt) {
  const Node& node = *run.instance->node;
  run.event_index = no_index;
  run.message = nullptr;
  if (!node.interned() || !run.program().steps_quickly) return call_hooks_slowly(run, kind, dt);
  call_hooks(run, kind == HookKind::step ? node.step_hooks : node.update_hooks, dt);
}

}  // namespace strata::detail::inline machine
