#include "analysis/slicing/regions.hpp"

#include <algorithm>
#include <set>

#include "base/assert.hpp"
#include "chart/walk.hpp"

namespace strata::detail::analysis::inline slicing {
namespace {

constexpr double nearby_configurations = 256;

void append(std::vector<Index>& list, Index entry) {
  if (list.empty() || list.back() != entry) list.push_back(entry);
}

/// Descriptors that can match one event have the same first word, or else one of them is "*".
Index family(const ChartData& chart, Index event) {
  while (event != 0 && chart.events[event].prefix != 0) event = chart.events[event].prefix;
  return event;
}

}  // namespace

bool has(const RegionSet& regions, Index region) {
  return std::binary_search(regions.begin(), regions.end(), region);
}

Regions::Regions(const ChartData& chart, const Structure& structure, const ChartUsage& usage)
    : chart_(chart),
      structure_(structure),
      usage_(usage),
      variables_(static_cast<Index>(chart.states.size())),
      events_(variables_ + static_cast<Index>(chart.variables.size())),
      invariants_(events_ + static_cast<Index>(chart.events.size())),
      nodes_(invariants_ + chart.invariants.size()) {
  for (Index index = 0; index < chart.states.size(); ++index) {
    const State& state = chart.states[index];
    const bool is_region = index == 0 || (chart.states[state.parent].kind == StateKind::parallel &&
                                          !state.is_history());
    region_of_.push_back(is_region ? index : of(state.parent));
    if (is_region) all_.push_back(index);
    if (state.is_leaf() || state.kind == StateKind::parallel) ++nodes_[of(index)].leaves;
  }
  for (Index state = 0; state < chart.states.size(); ++state) add_state(state);
  for (Index event = 1; event < chart.events.size(); ++event)
    nodes_[events_ + chart.events[event].prefix].inputs.push_back(events_ + event);
  for (Index index = 0; index < chart.invariants.size(); ++index)
    add_reads(invariants_ + index, chart.invariants[index].holds);
  find_outward();
}

void Regions::add_reads(Index node, const Expr& root) {
  for_each_expr(root, [&](const Expr& expr) {
    if (expr.op == Op::in || expr.op == Op::elapsed) append(nodes_[node].inputs, of(expr.index));
    if (expr.op != Op::variable) return;
    append(nodes_[node].inputs, variables_ + expr.index);
    for_each_expr(chart_.variables[expr.index].formula, [&](const Expr& part) {
      if (part.op == Op::variable) append(nodes_[node].inputs, variables_ + part.index);
    });
  });
}

void Regions::add_raiser(Index event, Index region) {
  append(nodes_[events_ + event].inputs, region);
  append(nodes_[events_ + event].raisers, region);
}

// The search lets these come at any time, so only loops depend on who sends them.
void Regions::add_senders(Index region, std::span<const Index> events) {
  for (const Index event : events) append(nodes_[events_ + event].rivals, region);
}

std::vector<Index> Regions::senders(Index event) const {
  std::vector<Index> all = nodes_[events_ + event].raisers;
  all.insert(all.end(), nodes_[events_ + event].rivals.begin(),
             nodes_[events_ + event].rivals.end());
  return all;
}

void Regions::add_actions(Index region, const ActionList& actions) {
  for_each_action(actions, [&](const Action& action) {
    usage_.for_each_influence(action, [&](const Expr& expr) { add_reads(region, expr); });
    if (const Index variable = usage_.written_by(action); variable != no_index)
      append(nodes_[variables_ + variable].inputs, region);
    if (const auto* raise = std::get_if<Raise>(&action.what)) add_raiser(raise->event, region);
    if (const Index error = usage_.error_of(action); error != no_index)
      add_senders(region, {&error, 1});
    const auto* send = std::get_if<Send>(&action.what);
    if (send == nullptr || send->event == no_index) return;
    add_senders(region, usage_.answers(*send));
    if (route_of(*send) == SendRoute::external)
      add_senders(region, {&send->event, 1});
    else if (route_of(*send) != SendRoute::elsewhere)
      add_raiser(send->event, region);
  });
}

void Regions::add_completion(Index state) {
  const Index event = usage_.done_events[state];
  if (chart_.states[state].kind != StateKind::parallel) return add_raiser(event, of(state));
  const auto first = std::upper_bound(all_.begin(), all_.end(), state);
  const auto last = std::lower_bound(first, all_.end(), chart_.states[state].end);
  Node& node = nodes_[events_ + event];
  node.rivals.insert(node.rivals.end(), first, last);
  node.raisers.insert(node.raisers.end(), first, last);
}

void Regions::add_state(Index state) {
  const State& source = chart_.states[state];
  const Index region = of(state);
  for (const ActionList& actions : source.on_entry) add_actions(region, actions);
  for (const ActionList& actions : source.on_exit) add_actions(region, actions);
  for (const Index invoke : source.invokes) add_senders(region, usage_.answers(invoke));
  if (source.initial != no_index) add_actions(region, chart_.transitions[source.initial].actions);
  for (Index index = source.first_transition; index < source.end_transition; ++index) {
    const Transition& transition = chart_.transitions[index];
    add_reads(region, transition.guard);
    add_actions(region, transition.actions);
    for (const Index event : transition.events) append(nodes_[region].inputs, events_ + event);
  }
  if (state != 0 && structure_.can_be_final(state)) add_completion(state);
}

bool Regions::escapes(Index transition, Index region) const {
  const std::vector<Index>& targets = chart_.transitions[transition].targets;
  const auto outside = [&](Index target) { return !chart_.contains(region, target); };
  return structure_.exits(transition, region) ||
         std::any_of(targets.begin(), targets.end(), outside);
}

void Regions::find_outward() {
  // The events for which some transition reaches beyond one region; no_index stands for none.
  std::set<Index> contested;
  for (Index index = 0; index < chart_.transitions.size(); ++index) {
    const Transition& transition = chart_.transitions[index];
    if (transition.is_default) continue;
    const auto next_region = std::upper_bound(all_.begin(), all_.end(), transition.source);
    const bool above_regions =
        next_region != all_.end() && chart_.contains(transition.source, *next_region);
    if (!above_regions && !escapes(index, of(transition.source))) continue;
    if (transition.events.empty()) contested.insert(no_index);
    for (const Index event : transition.events) contested.insert(family(chart_, event));
  }
  const bool any_event = !contested.empty() && *contested.begin() != no_index;
  const auto is_contested = [&](Index event) {
    return event == 0 ? any_event
                      : contested.contains(0) || contested.contains(family(chart_, event));
  };

  for (Index index = 0; index < chart_.transitions.size(); ++index) {
    const Transition& transition = chart_.transitions[index];
    const std::vector<Index>& events = transition.events;
    const bool competes = events.empty() ? contested.contains(no_index)
                                         : std::any_of(events.begin(), events.end(), is_contested);
    if (transition.is_default || !(competes || transition.consume)) continue;
    for (Index region = of(transition.source); region != 0;) {
      const Index outer = of(chart_.states[region].parent);
      if (nodes_[region].outward.empty()) nodes_[outer].rivals.push_back(region);
      nodes_[region].outward.push_back(index);
      region = outer;
    }
  }
}

bool Regions::raised_outside(Index event, const RegionSet& regions) const {
  const std::vector<Index>& raisers = nodes_[events_ + event].raisers;
  return !std::all_of(raisers.begin(), raisers.end(),
                      [&](Index region) { return has(regions, region); });
}

RegionSet Regions::around_region(Index region, Reach reach, SearchBudget& budget) const {
  STRATA_ASSERT(of(region) == region);
  return around(region, reach, budget);
}

RegionSet Regions::around_invariant(Index invariant, Reach reach, SearchBudget& budget) const {
  return around(invariants_ + invariant, reach, budget);
}

RegionSet Regions::around(Index start, Reach reach, SearchBudget& budget) const {
  std::vector<bool> seen(nodes_.size());
  std::vector<Index> queue;
  double configurations = 1;
  const auto add = [&](Index node) {
    for (; !seen[node];
         node = node == 0 || node >= variables_ ? 0 : of(chart_.states[node].parent)) {
      seen[node] = true;
      queue.push_back(node);
      if (node < variables_) configurations *= nodes_[node].leaves;
    }
  };
  add(start);
  for (std::size_t next = 0; reach != Reach::none && next < queue.size(); ++next) {
    const Node& node = nodes_[queue[next]];
    for (const Index input : node.inputs)
      if (reach != Reach::nearby || input >= variables_ ||
          configurations * nodes_[input].leaves <= nearby_configurations)
        add(input);
    if (reach == Reach::everything) std::for_each(node.rivals.begin(), node.rivals.end(), add);
    budget.spend(1 + (node.inputs.size() + node.rivals.size()) / 4);
  }
  budget.spend(nodes_.size() / 512);
  std::erase_if(queue, [&](Index node) { return node >= variables_; });
  std::sort(queue.begin(), queue.end());
  return queue;
}

}  // namespace strata::detail::analysis::inline slicing
