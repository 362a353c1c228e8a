#include "analysis/lint/states.hpp"

#include <algorithm>

#include "chart/walk.hpp"

namespace strata::detail::analysis::inline lint {
namespace {

void check_history(const ChartData& chart, Findings& findings) {
  std::vector<bool> targeted(chart.states.size());
  for (const Transition& transition : chart.transitions)
    for (const Index target : transition.targets) targeted[target] = true;
  for (Index index = 0; index < chart.states.size(); ++index) {
    const State& history = chart.states[index];
    if (history.is_history() && !targeted[index])
      findings.warn(history.place, "unused-history",
                    join("nothing targets history ", findings.state(index), ", so ",
                         findings.state(history.parent),
                         " never resumes; target the history instead of its parent, or remove it"));
  }
}

/// A region of `parallel` that holds neither the source nor a target of the transition.
Index uninvolved_region(const ChartData& chart, const Transition& transition, Index parallel) {
  for (Index region = parallel + 1; region < chart.states[parallel].end;
       region = chart.states[region].end) {
    const auto inside = [&](Index state) { return is_within(chart, region, state); };
    if (!chart.states[region].is_history() && !inside(transition.source) &&
        std::none_of(transition.targets.begin(), transition.targets.end(), inside))
      return region;
  }
  return no_index;
}

void check_reset(const ChartData& chart, const Structure& structure, Index index,
                 Findings& findings) {
  const Transition& transition = chart.transitions[index];
  const auto all_within = [&](Index state) {
    return std::all_of(transition.targets.begin(), transition.targets.end(),
                       [&](Index target) { return chart.contains(state, target); });
  };
  Index region = transition.source;
  Index parallel = chart.states[region].parent;
  while (parallel != no_index && !all_within(parallel))
    parallel = chart.states[region = parallel].parent;
  if (parallel == no_index || chart.states[parallel].kind != StateKind::parallel ||
      !structure.exits(index, parallel))
    return;
  // Naming the parallel state, its history, or a state in each region says that a reset is meant.
  const auto names_parallel = [&](Index target) {
    return chart.states[target].is_history() && chart.states[target].parent == parallel;
  };
  if (std::any_of(transition.targets.begin(), transition.targets.end(), names_parallel)) return;

  const auto in_region = [&](Index target) { return is_within(chart, region, target); };
  const bool crosses =
      std::none_of(transition.targets.begin(), transition.targets.end(), in_region);
  const Index reset = crosses ? region : uninvolved_region(chart, transition, parallel);
  if (reset == no_index) return;
  const bool could_be_internal = region == transition.source && !transition.internal &&
                                 chart.states[region].kind == StateKind::compound &&
                                 transition.targets[0] != region;
  const char* advice = crosses ? "raise an event for the other region to take instead"
                       : could_be_internal
                           ? "add type=\"internal\" to stay within this region"
                           : "put this region's states in a state of their own, and target that";
  findings.warn(transition.place, "resets-regions",
                join("this transition exits and re-enters all of ", findings.state(parallel),
                     ", which resets region ", findings.state(reset), "; ", advice));
}

/// Why `done.state` is never raised for a state; empty if it can be.
std::string why_never_done(const ChartData& chart, const Structure& structure, Index state,
                           const Findings& findings) {
  if (chart.states[state].kind != StateKind::parallel)
    return structure.can_be_final(state) ? "" : "it has no <final> child; add one";
  Index unfinished = no_index;
  for_each_child(chart, state, [&](Index region) {
    if (unfinished == no_index && !structure.can_be_final(region)) unfinished = region;
  });
  if (unfinished == no_index) return "";
  return join("region ", findings.state(unfinished), " cannot reach a <final> child; add one");
}

void check_completion(const ChartData& chart, const Structure& structure, Findings& findings) {
  std::vector<bool> never_raised(chart.events.size());
  std::vector<bool> awaited(chart.events.size());
  for (const Transition& transition : chart.transitions)
    for (const Index event : transition.events) awaited[event] = true;
  // A chart may raise such an event by hand.
  for_each_action(chart, [&](const Action& action) {
    if (const auto* raise = std::get_if<Raise>(&action.what)) awaited[raise->event] = false;
  });

  for (Index event = 0; event < chart.events.size(); ++event) {
    const std::string_view name = chart.events[event].name;
    if (!awaited[event] || !name.starts_with(done_prefix)) continue;
    const Index state = chart.state_names.find(name.substr(done_prefix.size()));
    if (state == no_index) continue;
    const std::string cause = why_never_done(chart, structure, state, findings);
    never_raised[event] = !cause.empty();
    if (!cause.empty())
      findings.warn(chart.states[state].place, "never-done",
                    join("a transition waits for '", name, "', but ", findings.state(state),
                         " can never finish: ", cause));
  }

  for (Index index = 0; index < chart.transitions.size(); ++index) {
    const std::vector<Index>& events = chart.transitions[index].events;
    if (events.size() == 1 && never_raised[events[0]]) findings.mark_explained(index);
  }
}

}  // namespace

void lint_states(const ChartData& chart, const Structure& structure, Findings& findings) {
  check_history(chart, findings);
  for (Index index = 0; index < chart.transitions.size(); ++index)
    if (structure.domain(index) != no_index) check_reset(chart, structure, index, findings);
  check_completion(chart, structure, findings);
}

}  // namespace strata::detail::analysis::inline lint
