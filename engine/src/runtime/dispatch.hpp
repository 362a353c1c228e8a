// One microstep: from an event to a plan, by the cache if it knows, and through the plan's calls.
#pragma once

#include "runtime/quick_test.hpp"
#include "runtime/run.hpp"

namespace strata::detail {

/// Runs the user code, if any, that a question needs.
Answer ask(Run& run, const Question& question);

/// Where the cache's knowledge ends: after this answer to this test, or at once if `fork` is null.
struct Miss {
  const Fork* fork = nullptr;
  Answer answer = Answer::no;
};

/// Asks the planner, without asking again what the cache has asked. Null if nothing is taken.
const Plan* plan_afresh(Run& run, Index event, Miss miss);
const Plan& plan_start(Run& run);

/// Appends the calls of leaving a state, or of a whole microstep.
void append_exit(const ProgramData& program, Index state, bool watched,
                 std::pmr::vector<Call>& calls);
void append_calls(const ProgramData& program, const Microstep& step, bool watched,
                  std::pmr::vector<Call>& calls);

/// Whether observers or the trace must hear of each exit, transition and entry.
inline bool is_watched(const Instance& instance) {
  return is_observed(instance) || instance.program->options().trace;
}

/// Moves the configuration into Extras, where the planner can change it.
Configuration uncache(Instance& instance);
/// The node for a configuration that Extras hold too: its own if it may have one, else `uncached`.
const Node* node_for(Instance& instance, ConstConfiguration configuration);

inline Answer answer_to(Run& run, const Fork& fork) {
  const Test& test = fork.test;
  bool inside = false;
  if (test.kind == DecisionKind::member_bool) {
    inside = in_range<bool>(test, run.object);
  } else if (test.kind == DecisionKind::member_i32) {
    inside = in_range<std::int32_t>(test, run.object);
  } else if (test.kind == DecisionKind::member_f32) {
    inside = in_range<float>(test, run.object);
  } else if (test.kind == DecisionKind::question) {
    return ask(run, fork.question);
  } else if (test.kind == DecisionKind::alarm) {
    inside = static_cast<std::int64_t>(run.instance->block[test.offset]) <= run.instance->now;
  } else {
    inside = in_range<double>(
        test, test.kind == DecisionKind::member_f64 ? run.object : run.instance->block);
  }
  return static_cast<Answer>(inside != test.negated);
}

/// The plan for an event, from `decision` on, which follows `miss`. Null if nothing is taken.
inline const Plan* find_plan(Run& run, Index event, const Decision* decision, Miss miss = {}) {
  while (decision != nullptr) {
    if (decision->test.kind == DecisionKind::plan) return &static_cast<const Leaf*>(decision)->plan;
    if (decision->test.kind == DecisionKind::idle) return nullptr;
    miss.fork = static_cast<const Fork*>(decision);
    miss.answer = answer_to(run, *miss.fork);
    if (run.halted) [[unlikely]]
      return nullptr;
    decision =
        miss.fork->edges[static_cast<std::size_t>(miss.answer)].load(std::memory_order_acquire);
  }
  return plan_afresh(run, event, miss);
}

inline void execute(Run& run, const Plan& plan) {
  run.instance->node = plan.next;
  run.plan = &plan;
  for (const Call& call : plan.calls) {
    run.call = &call;
    call.function(call.closure, run.object, run, 0);
    if (run.halted) [[unlikely]]
      break;
  }
  run.plan = nullptr;
}

/// Takes the transitions of an event, or the eventless ones for no_index. Returns their plan, which
/// is valid until the next microstep, or null if nothing took the event.
inline const Plan* microstep(Run& run, Index event) {
  const Plan* plan =
      find_plan(run, event, run.instance->node->edge(event).load(std::memory_order_acquire));
  if (plan != nullptr) execute(run, *plan);
  return plan;
}

/// Calls the `step` or the `update` hooks of a machine and of the charts that it invoked.
void call_hooks_slowly(Run& run, HookKind kind, float dt);

inline void call_hooks(Run& run, HookKind kind, float dt) {
  const Node& node = *run.instance->node;
  run.event_index = no_index;
  run.message = nullptr;
  if (!node.interned() || !run.chart().invokes.empty()) return call_hooks_slowly(run, kind, dt);
  for (const Hook& hook : kind == HookKind::step ? node.step_hooks : node.update_hooks) {
    hook.call.function(hook.call.closure, run.object, run, dt);
    if (run.halted) [[unlikely]]
      return;
  }
}

}  // namespace strata::detail
