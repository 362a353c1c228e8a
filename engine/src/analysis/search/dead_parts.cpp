#include "analysis/search/dead_parts.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace strata::detail::analysis::inline search {

DeadParts::DeadParts(const ChartData& chart)
    : chart_(chart),
      faults_(chart.states.size(), StateFault::never_targeted),
      reasons_(chart.transitions.size()) {
  for (const Transition& transition : chart.transitions)
    for (const Index target : transition.targets)
      for (Index state = target; !is_within(chart, state, transition.source);
           state = chart.states[state].parent)
        faults_[state] = StateFault::fine;
  faults_[0] = StateFault::fine;
  for (Index state = 1; state < chart.states.size(); ++state)
    if (chart.states[chart.states[state].parent].kind == StateKind::parallel)
      faults_[state] = StateFault::fine;
}

void DeadParts::add(const Slice& slice, const Reachability& result) {
  STRATA_ASSERT(result.complete);
  const Coverage& seen = result.coverage;
  for (const auto& [original, state] : slice.kept) {
    if (original == 0) continue;
    const StateFault fault = !seen.entered[state] ? StateFault::never_entered
                             : !seen.left[state]  ? StateFault::never_left
                                                  : StateFault::fine;
    faults_[original] = std::max(faults_[original], fault);
  }

  for (Index index = 0; index < slice.transitions.size(); ++index) {
    const Transition& transition = slice.shape.transitions[index];
    if (slice.transitions[index] == no_index || transition.is_default || seen.fired[index])
      continue;
    DeadReason& reason = reasons_[slice.transitions[index]];
    if (reason.cause != Cause::none) continue;
    if (seen.lost_to[index] != no_index)
      reason = {Cause::preempted, slice.transitions[seen.lost_to[index]]};
    else if (seen.asked[index])
      reason.cause = Cause::guard;
    else if (!transition.events.empty() && !result.rested[transition.source])
      reason.cause = Cause::never_waits;
    else
      reason.cause = Cause::overtaken;
  }
}

void DeadParts::report(Findings& findings) const {
  for (Index index = 0; index < chart_.states.size();) {
    const State& state = chart_.states[index];
    if (!is_reachable(index) && !state.is_history()) {
      report_unreachable(index, findings);
      index = state.end;
      continue;
    }
    for (Index transition = state.first_transition; transition < state.end_transition; ++transition)
      if (reasons_[transition].cause != Cause::none) report_dead(transition, findings);
    ++index;
  }
  report_stuck(findings);
}

void DeadParts::report_unreachable(Index state, Findings& findings) const {
  findings.warn(chart_.states[state].place, "unreachable-state",
                join(findings.state(state), " can never be entered: ",
                     faults_[state] == StateFault::never_targeted
                         ? "nothing targets it; add a transition to it, or remove it"
                         : "no transition that leads to it can fire; mend one, or remove it"));
}

void DeadParts::report_dead(Index transition, Findings& findings) const {
  const Transition& dead = chart_.transitions[transition];
  const DeadReason reason = reasons_[transition];
  const std::string source = findings.state(dead.source);
  const std::string awaited = dead.event.substr(std::min(done_prefix.size(), dead.event.size()));
  std::string cause;
  if (reason.cause == Cause::preempted)
    cause = join("it always conflicts with ",
                 reason.rival == no_index ? "another region's" : findings.transition(reason.rival),
                 ", which has priority");
  else if (reason.cause == Cause::guard)
    cause = join(dead.cond.empty()
                     ? join(source, " is always left before its timer is due")
                     : join("its condition never holds when ", source, " gets to try it"));
  else if (dead.events.size() == 1 && dead.event.starts_with(done_prefix) &&
           chart_.state_names.find(awaited) == no_index)
    cause = join("there is no state '", awaited, "'", chart_.state_names.suggest(awaited));
  else if (dead.event.starts_with("done.") ||
           (dead.events.size() == 1 && chart_.events[dead.events[0]].kind == Ownership::private_))
    cause = join("'", dead.event, "' never reaches it while ", source, " is active");
  else if (reason.cause == Cause::never_waits)
    cause = join(source, " is always left before '", dead.event, "' can arrive");
  else
    cause = "an earlier transition, or one of a deeper state, is always taken instead";
  findings.explain(transition, "dead-transition",
                   join("this transition can never fire: ", cause,
                        cause.ends_with('?') ? "" : "; correct it, or remove it"));
}

// A state that was given no way out is plainly meant to be the end.
void DeadParts::report_stuck(Findings& findings) const {
  std::vector<bool> has_exit(chart_.states.size());
  for (const Transition& transition : chart_.transitions) {
    if (transition.is_default || !is_reachable(transition.source)) continue;
    for (Index state = transition.source; state != 0 && leads_out_of(chart_, transition, state);
         state = chart_.states[state].parent)
      has_exit[state] = true;
  }

  std::vector<bool> inherits_exit(chart_.states.size());
  for (Index index = 1; index < chart_.states.size(); ++index) {
    const State& state = chart_.states[index];
    const auto own = chart_.transitions.begin();
    inherits_exit[index] =
        inherits_exit[state.parent] ||
        std::any_of(own + state.first_transition, own + state.end_transition,
                    [&](const Transition& one) { return leads_out_of(chart_, one, index); });
    const bool should_be_left =
        has_exit[index] || (state.kind == StateKind::atomic && inherits_exit[index]);
    if (is_reachable(index) && (faults_[index] != StateFault::never_left || !should_be_left))
      continue;
    if (is_reachable(index))
      findings.warn(state.place, "stuck-state",
                    join(findings.state(index),
                         " can be entered but never left: no transition out of it can fire; mend "
                         "one, or add another"));
    index = state.end - 1;
  }
}

}  // namespace strata::detail::analysis::inline search
