// The ways to visit and to run the charts that a machine has invoked.
#pragma once

#include <algorithm>

#include "run/run.hpp"

namespace strata::detail::inline run {

/// Visits children in order while `visit` returns true. It may wake others, and put its own to
/// sleep.
template <class Visit>
[[gnu::always_inline]] inline void for_each_awake(const Children& children, const Visit& visit) {
  if (children.has_roster()) [[unlikely]] {
    for (Child* child = children.next_awake(0); child != nullptr && visit(*child);)
      child = children.next_awake(child->serial);
    return;
  }
  for (Child& child : children)
    if (!visit(child)) return;
}

template <class Visit>
void for_each_awake_session(const Children& children, const Visit& visit) {
  for_each_awake(children, [&](Child& child) {
    if (child.is_running_chart()) visit(child.session->instance);
    return true;
  });
}

/// Runs `work` on an invoked chart. False if the parent was halted meanwhile.
template <class Work>
[[gnu::always_inline]] inline bool within_child(Run& run, Child& child, const Work& work) {
  Run inner(run, child);
  work(inner);
  if (inner.budget.spent() != 0 || inner.instance->extras != nullptr || child.bytes == 0)
    count_child(inner);
  inner.complete();
  if (run.halted()) return false;
  run.instance->wake = std::min(run.instance->wake, inner.instance->wake);
  if (inner.to_do.any) run.instance->extras->children.wake(child);
  return true;
}

/// The same for each invoked chart that is running.
template <class Work>
void within_children(Run& run, const Work& work) {
  if (run.halted() || run.instance->extras == nullptr) return;
  for (Child& child : run.instance->extras->children)
    if (child.is_running_chart() && !within_child(run, child, work)) return;
}

/// Puts a child to sleep if nothing but an event or a timer can move it.
void let_sleep(Run& run, Child& child);

/// The same for those that are awake, and that `wanted(const Instance&)` picks.
template <class Wanted, class Work>
void within_awake_children(Run& run, const Wanted& wanted, const Work& work) {
  if (run.halted() || !has_children(*run.instance)) return;
  Children& children = run.instance->extras->children;
  const bool may_sleep = children.allow_sleep();
  for_each_awake(children, [&](Child& child) {
    if (child.is_running_chart() && wanted(child.session->instance) &&
        !within_child(run, child, work))
      return false;
    if (may_sleep) let_sleep(run, child);
    return true;
  });
}

}  // namespace strata::detail::inline run
