#include "analysis/search/guide.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

namespace strata::detail::analysis::inline search {
namespace {

constexpr std::size_t far = 1000;

}  // namespace

std::size_t Guide::distance(const Expr& cond, bool wanted, const World& world, Effects& effects) {
  if (cond.op == Op::logical_not) return distance(cond.operands[0], !wanted, world, effects);
  if (is_logical(cond.op)) {
    const bool needs_all = (cond.op == Op::logical_and) == wanted;
    std::size_t whole = needs_all ? 0 : SIZE_MAX;
    for (const Expr& part : cond.operands) {
      const std::size_t own = distance(part, wanted, world, effects);
      whole = needs_all ? whole + own : std::min(whole, own);
    }
    return whole;
  }
  if (effects.condition(cond) != (wanted ? never : always)) return 0;
  if (cond.op == Op::in && wanted) return distance_to(cond.index, world);
  if (!is_comparison(cond.op)) return 1;
  const double gap = context_.usage.usual_value(effects.value(cond.operands[0])) -
                     context_.usage.usual_value(effects.value(cond.operands[1]));
  return 1 + static_cast<std::size_t>(std::min(static_cast<double>(far), std::abs(gap)));
}

std::size_t Guide::distance_to(Index state, const World& world) {
  std::vector<std::size_t>& moves = moves_[state];
  if (moves.empty()) moves = moves_to(state);
  std::size_t least = far;
  for (const Index active : std::span(world.configuration).first(slice_.shape.lane_count))
    if (active != no_index && slice_.states[active] != no_index)
      least = std::min(least, moves[slice_.states[active]]);
  return least;
}

// Guards are left out. A state has two nodes: being active, and being entered by default.
std::vector<std::size_t> Guide::moves_to(Index goal) const {
  const ChartData& chart = context_.chart;
  const auto count = static_cast<Index>(chart.states.size());
  std::vector<std::vector<std::pair<Index, std::size_t>>> leading_to(std::size_t{2} * count);
  for (Index state = 1; state < count; ++state) {
    const Index parent = chart.states[state].parent;
    leading_to[parent].emplace_back(state, 0);
    leading_to[state].emplace_back(count + state, 0);
    if (chart.states[parent].kind == StateKind::parallel)
      leading_to[count + state].emplace_back(count + parent, 0);
  }
  for (const Transition& transition : chart.transitions)
    for (const Index target : transition.targets)
      leading_to[count + target].emplace_back(
          transition.source + (transition.is_default ? count : 0), transition.is_default ? 0 : 1);
  context_.budget.spend(4 * (count + chart.transitions.size()));

  std::vector<std::size_t> moves(leading_to.size(), far);
  moves[goal] = 0;
  for (std::deque<Index> queue{goal}; !queue.empty(); queue.pop_front())
    for (const auto& [before, cost] : leading_to[queue.front()]) {
      if (moves[queue.front()] + cost >= moves[before]) continue;
      moves[before] = moves[queue.front()] + cost;
      queue.push_back(before);
    }
  return moves;
}

}  // namespace strata::detail::analysis::inline search
