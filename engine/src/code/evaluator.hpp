// Runs compiled code on one machine: an expression, a list of actions, or the questions of guards.
#pragma once

#include <span>

#include "code/frame.hpp"

namespace strata::detail::inline code {

/// Constants and the scripts of another data model are not compiled.
inline bool needs_code(const Expr& expr) { return expr.op != Op::constant && !expr.is_script(); }

/// After a failure these return a meaningless value and set `run.failure`. The first is for the
/// expressions of the machine's own chart.
Value evaluate(Run& run, const Expr& expr);
Value evaluate(Run& run, const Instruction* code);
Value call_function(Run& run, Index function, std::span<const Value> arguments, Place place);

/// Takes up code that has stopped, until it ends or a failure is pending.
const Decision* resume(Frame& frame);

[[gnu::always_inline]] inline void run_code(Frame& frame, const Instruction* code) {
  start(code, frame);
  if (frame.stopped_at != nullptr) [[unlikely]]
    resume(frame);
}

/// Asks the questions of a fork and of those that follow it, and returns the end that they lead to.
/// For a far fork or null, `decide_further` must take over.
[[gnu::always_inline]] inline const Decision* decide(Frame& frame, const Decision* decision) {
  if (decision == nullptr || decision->kind != DecisionKind::fork) return decision;
  frame.fork = static_cast<const Fork*>(decision);
  return start(frame.fork->question, frame);
}

/// It raises the errors of guards that fail. Null if the run was halted, or if the cache knows no
/// more than the frame's fork and answer.
const Decision* decide_further(Frame& frame, const Decision* decision);

/// Asks one question that is in no cache.
Answer ask(Run& run, const Instruction* question);

/// The next number of the machine's generator, and what Math.random() gives.
double next_random(Instance& instance);
double roll_for_chart(Run& run);

}  // namespace strata::detail::inline code
