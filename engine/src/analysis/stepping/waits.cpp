#include "analysis/stepping/waits.hpp"

#include <algorithm>

#include "chart/walk.hpp"

namespace strata::detail::analysis::inline stepping {
namespace {

template <class Visit>
bool all_ways_out(const ChartData& chart, Index state, const Visit& visit) {
  const auto own = chart.transitions.begin();
  return std::all_of(
      own + chart.states[state].first_transition, own + chart.states[state].end_transition,
      [&](const Transition& one) { return !leads_out_of(chart, one, state) || visit(one); });
}

}  // namespace

Waits::Waits(const SearchContext& context, const Slice& slice) : context_(context), slice_(slice) {
  if (context.regions.all().size() < 3) return;
  for (const auto& [state, in_shape] : slice.kept) {
    std::vector<Index> awaited;
    const bool only_waits = all_ways_out(context.chart, state, [&](const Transition& transition) {
      const std::vector<Index> more = awaited_by(transition);
      awaited.insert(awaited.end(), more.begin(), more.end());
      return !more.empty();
    });
    if (only_waits && !awaited.empty()) awaited_[state] = std::move(awaited);
  }
}

bool Waits::is_own(Index event) const {
  if (!context_.usage.is_own[event])
    return !context_.usage.sendable[event] && !context_.usage.finishers.contains(event);
  const std::vector<Index> senders = context_.regions.senders(event);
  return std::all_of(senders.begin(), senders.end(),
                     [&](Index region) { return slice_.find(region) != no_index; });
}

bool Waits::has_own_events(const Transition& transition) const {
  return !transition.events.empty() &&
         std::all_of(transition.events.begin(), transition.events.end(),
                     [&](Index event) { return is_own(event); });
}

std::vector<Index> Waits::awaited_by(const Transition& transition) const {
  const Regions& regions = context_.regions;
  std::vector<Index> awaited;
  const auto add = [&](std::span<const Index> more) {
    awaited.insert(awaited.end(), more.begin(), more.end());
  };
  for_each_expr(transition.guard, [&](const Expr& expr) {
    if (expr.op == Op::in) awaited.push_back(regions.of(expr.index));
    if (expr.op == Op::variable && context_.owned.has(expr.index)) add(regions.writers(expr.index));
  });
  if (has_own_events(transition))
    for (const Index event : transition.events) add(regions.senders(event));
  std::erase(awaited, regions.of(transition.source));
  return awaited;
}

std::vector<Index> Waits::ring_in(const World& world, Effects& effects) const {
  std::vector<Index> states;
  for (const Index state :
       std::span(world.configuration).first(awaited_.size() < 2 ? 0 : slice_.shape.lane_count))
    if (state != no_index && awaited_.contains(slice_.states[state]))
      states.push_back(slice_.states[state]);
  states = ring_among(std::move(states));
  const auto is_shut = [&](const Transition& transition) {
    const auto is_false = [&](const Expr& part) {
      return part.op != Op::reached && effects.condition(part) == never;
    };
    const Expr& guard = transition.guard;
    return has_own_events(transition) ||
           (guard.op == Op::logical_and
                ? std::any_of(guard.operands.begin(), guard.operands.end(), is_false)
                : is_false(guard));
  };
  std::erase_if(states, [&](Index state) { return !all_ways_out(context_.chart, state, is_shut); });
  return ring_among(std::move(states));
}

std::vector<Index> Waits::ring_among(std::vector<Index> states) const {
  const auto waits_for = [&](Index one, Index other) {
    const std::vector<Index>& awaited = awaited_.at(one);
    return std::find(awaited.begin(), awaited.end(), context_.regions.of(other)) != awaited.end();
  };
  for (std::vector<Index> before; before != states;) {
    before = states;
    std::erase_if(states, [&](Index state) {
      return std::none_of(before.begin(), before.end(),
                          [&](Index other) { return waits_for(state, other); }) ||
             std::none_of(before.begin(), before.end(),
                          [&](Index other) { return waits_for(other, state); });
    });
  }
  return states;
}

}  // namespace strata::detail::analysis::inline stepping
