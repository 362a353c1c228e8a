#include "analysis/history_pool.hpp"

#include <algorithm>

#include "analysis/structure.hpp"

namespace strata::detail::analysis {

HistoryPool::HistoryPool(const ChartData& shape) : shape_(&shape) {
  for (Index index = 0; index < shape.states.size(); ++index) {
    const State& state = shape.states[index];
    if (!state.is_history()) continue;
    const State& parent = shape.states[state.parent];
    shelves_[position_of(index)].width =
        state.kind == StateKind::deep_history ? parent.end_lane - parent.lane - 1 : 1;
  }
  for (const Transition& transition : shape.transitions)
    for (const Index target : transition.targets) {
      const State& state = shape.states[target];
      if (state.is_history() &&
          (transition.is_default || shape.contains(state.parent, transition.source)))
        shelves_.erase(position_of(target));
    }
}

Index HistoryPool::position_of(Index history) const {
  const State& state = shape_->states[history];
  const State& parent = shape_->states[state.parent];
  return state.kind == StateKind::deep_history ? parent.deep_record : parent.shallow_record;
}

void HistoryPool::recall(const Transition& transition, Configuration configuration,
                         Choices& choices) const {
  for (const Index target : transition.targets) {
    if (shelves_.empty() || !shape_->states[target].is_history()) continue;
    const auto shelf = shelves_.find(position_of(target));
    if (shelf == shelves_.end()) continue;
    const std::vector<std::vector<Index>>& records = shelf->second.records;
    if (const std::size_t pick = choices.pick(records.size() + 1); pick > 0)
      std::copy(records[pick - 1].begin(), records[pick - 1].end(), &configuration[shelf->first]);
  }
}

void HistoryPool::collect(Index state, Configuration configuration) {
  if (shelves_.empty()) return;
  const State& parent = shape_->states[state];
  for (const Index position : {parent.shallow_record, parent.deep_record}) {
    const auto found = shelves_.find(position);
    if (found == shelves_.end() || configuration[position] == no_index) continue;
    Shelf& shelf = found->second;
    const Configuration record = configuration.subspan(position, shelf.width);
    if (const auto [entry, is_new] = shelf.known.emplace(record.begin(), record.end()); is_new) {
      shelf.records.push_back(*entry);
      ++size_;
    }
    std::fill(record.begin(), record.end(), no_index);
  }
}

}  // namespace strata::detail::analysis
