// The frame of every call that the game makes.
#pragma once

#include "runtime/dispatch.hpp"

namespace strata::detail {

inline MachineStatus status_of(const Instance& instance) { return instance.node->status; }

/// The rare endings: a restart, a runaway, observers.
Outcome close_slowly(Run& run);

[[gnu::always_inline]] inline Outcome close(Run& run) {
  const bool plain = !run.halted && !run.runaway && run.instance->node->interned();
  const Outcome outcome = plain ? Outcome::ok : close_slowly(run);
  run.completed = true;
  return outcome;
}

/// Runs `work` on a machine that is at rest.
template <class Work>
[[gnu::always_inline]] inline Outcome perform(Instance& instance, void* object, const Work& work) {
  Run run(instance, object);
  if (!instance.node->interned()) notify(run, &Observer::on_call);
  if (!instance.program->steps_quickly) adopt_all_direct_writes(run);
  work(run);
  return close(run);
}

inline float seconds_for_hooks(Duration dt) {
  return static_cast<float>(static_cast<double>(dt.nanoseconds()) * 1e-9);
}

/// Calls the `step` or the `update` hooks, and then handles what they sent.
[[gnu::always_inline]] inline void run_hooks(Run& run, HookKind kind, Duration dt) {
  if (run.halted || run.runaway) return;
  call_hooks(run, kind, seconds_for_hooks(dt));
  if (run.pending) settle(run, false);
}

/// Whether an event is over once its call returns, so that it need not be kept.
inline bool is_plain(const ProgramData& program, Index event) {
  return event < program.plain_events.size() && program.plain_events[event] != ~std::uint64_t{0};
}

/// Makes the message for an event of the game. False, with the cause logged, if it is refused.
bool make_message(const Instance& instance, EventRef event, Payload payload, Message& message);
/// The same for the values that a machine starts with.
bool make_start_values(const Instance& instance, Payload values, Message& message);
/// Starts a machine that is not running, or has it start once its callback has returned.
Outcome start(Instance& instance, void* object, const Message& values, std::int64_t time);
Outcome restart(Instance& instance, void* object, const Message& values, std::int64_t time);
/// Takes the message of an event, or queues it if the machine is busy or has not started.
Outcome send(Instance& instance, void* object, const Message& message);

}  // namespace strata::detail
