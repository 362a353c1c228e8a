// One microstep: from an event to a plan, by the cache if it knows, and through the plan's calls.
#pragma once

#include "code/evaluator.hpp"
#include "machine/macrostep.hpp"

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

/// Where an event leads, or for no_index the eventless transitions, as far as `decide` gets.
[[gnu::always_inline]] inline const Decision* decide_for(Frame& frame, Index event) {
  const Instance& instance = *frame.run.instance;
  return decide(frame, instance.node->edge(event, instance).load(std::memory_order_acquire));
}

inline bool is_at(const Decision* decision, DecisionKind kind) {
  return decision != nullptr && decision->kind == kind;
}

/// Takes the microstep that `decide_for` led to. Returns its plan, which is valid until the next
/// microstep, or null if nothing took the event.
const Plan* microstep_slowly(Frame& frame, Index event, const Decision* decision);

[[gnu::always_inline]] inline const Plan* microstep(Frame& frame, Index event,
                                                    const Decision* decision) {
  if (is_at(decision, DecisionKind::idle)) return nullptr;
  if (!is_at(decision, DecisionKind::plan)) [[unlikely]]
    return microstep_slowly(frame, event, decision);
  const Leaf& leaf = *static_cast<const Leaf*>(decision);
  execute(frame.run, leaf.plan, leaf.calls());
  return &leaf.plan;
}

[[gnu::always_inline]] inline const Plan* microstep(Run& run, Index event) {
  Frame frame(run);
  return microstep(frame, event, decide_for(frame, event));
}

/// Runs to completion from a decision about eventless transitions, as `settle` does. The usual case
/// of a few microsteps that queue nothing stays here.
[[gnu::always_inline]] inline void come_to_rest(Frame& frame, const Decision* decision) {
  constexpr int uncounted_microsteps = 4;
  Run& run = frame.run;
  for (int taken = 1; const Plan* const plan = microstep(frame, no_index, decision); ++taken) {
    if (run.to_do.any || run.halted() || taken == uncounted_microsteps) [[unlikely]]
      return settle(run, true);
    if (!plan->next->has_eventless) return;
    frame.fork = nullptr;
    decision = decide_for(frame, no_index);
  }
  settle_if_needed(run);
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

inline std::span<const Hook> hooks_of(const Node& node, HookKind kind) {
  return kind == HookKind::step ? node.step_hooks : node.update_hooks;
}

[[gnu::always_inline]] inline void call_hooks(Run& run, HookKind kind, float dt) {
  const Node& node = *run.instance->node;
  run.set_event(no_index);
  if (!node.is_plain || !run.program().steps_quickly) return call_hooks_slowly(run, kind, dt);
  call_hooks(run, hooks_of(node, kind), dt);
}

}  // namespace strata::detail::inline machine
