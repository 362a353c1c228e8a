// The calls that a game makes on a machine, apart from `send`, and the frame that each runs in.
// Start reading here.
#pragma once

#include "machine/dispatch.hpp"
#include "machine/macrostep.hpp"

namespace strata::detail::inline machine {

inline MachineStatus status_of(const Instance& instance) { return instance.node->status; }

/// The rare endings: a restart, a runaway, observers.
Outcome close_slowly(Run& run);

[[gnu::always_inline]] inline Outcome close(Run& run) {
  STRATA_ASSERT(run.parent == nullptr);
  STRATA_ASSERT(run.halted() || !run.failure);
  const bool plain = !run.halted() && !run.budget.ran_away() && run.instance->node->interned();
  const Outcome outcome = plain ? Outcome::ok : close_slowly(run);
  run.complete();
  return outcome;
}

/// Runs `work` on a machine that is at rest.
template <class Work>
[[gnu::always_inline]] inline Outcome perform(Instance& instance, void* object, const Work& work) {
  Run run(instance, object);
  if (!instance.node->interned()) notify(run, &Observer::on_call);
  if (instance.program->adopts_writes) adopt_all_direct_writes(run);
  work(run);
  return close(run);
}

inline float seconds_for_hooks(Duration dt) {
  return static_cast<float>(static_cast<double>(dt.nanoseconds()) * 1e-9);
}

/// Calls the `step` or the `update` hooks, and then handles what they sent.
[[gnu::always_inline]] inline void run_hooks(Run& run, HookKind kind, Duration dt) {
  if (run.halted() || run.budget.ran_away()) return;
  call_hooks(run, kind, seconds_for_hooks(dt));
  settle_if_needed(run);
}

/// What follows the hooks of a plain node: in an update, and in a step that has no timer due.
void after_hooks(Run& run);
void finish_step(Run& run);

/// Puts start values into a message. False, with the cause logged, if they are refused.
bool make_start_values(const Instance& instance, StartValues values, PackedEvent& message);
/// Starts a machine that is not running, or has it start once its callback has returned.
Outcome start(Instance& instance, void* object, const PackedEvent& values, std::int64_t time);
Outcome restart(Instance& instance, void* object, const PackedEvent& values, std::int64_t time);

}  // namespace strata::detail::inline machine
