#include "analysis/stepping/history_pool.hpp"

#include <algorithm>

#include "analysis/common/structure.hpp"
#include "base/assert.hpp"

namespace strata::detail::analysis::inline stepping {

HistoryPool::HistoryPool(const ChartData& shape) : shape_(&shape) {
  for (Index index = 0; index < shape.states.size(); ++index) {
    const State& state = shape.states[index];
    if (!state.is_history()) continue;
    const State& parent = shape.states[state.parent];
    pools_[position_of(index)].width =
        state.kind == StateKind::deep_history ? parent.end_lane - parent.lane - 1 : 1;
  }
  for (const Transition& transition : shape.transitions)
    for (const Index target : transition.targets) {
      const State& state = shape.states[target];
      if (state.is_history() &&
          (transition.is_default || shape.contains(state.parent, transition.source)))
        pools_.erase(position_of(target));
    }
}

Index HistoryPool::position_of(Index history) const {
  const State& state = shape_->states[history];
  STRATA_ASSERT(state.is_history());
  const State& parent = shape_->states[state.parent];
  return state.kind == StateKind::deep_history ? parent.deep_record : parent.shallow_record;
}

void HistoryPool::recall(const Transition& transition, Configuration configuration,
                         Choices& choices) const {
  for (const Index target : transition.targets) {
    if (pools_.empty() || !shape_->states[target].is_history()) continue;
    const auto pool = pools_.find(position_of(target));
    if (pool == pools_.end()) continue;
    const std::vector<std::vector<Index>>& records = pool->second.records;
    if (const std::size_t pick = choices.pick(records.size() + 1); pick > 0)
      std::copy(records[pick - 1].begin(), records[pick - 1].end(), &configuration[pool->first]);
  }
}

void HistoryPool::collect(Index state, Configuration configuration) {
  if (pools_.empty()) return;
  const State& parent = shape_->states[state];
  for (const Index position : {parent.shallow_record, parent.deep_record}) {
    const auto found = pools_.find(position);
    if (found == pools_.end() || configuration[position] == no_index) continue;
    RecordSet& pool = found->second;
    const Configuration record = configuration.subspan(position, pool.width);
    if (const auto [entry, is_new] = pool.known.emplace(record.begin(), record.end()); is_new) {
      pool.records.push_back(*entry);
      ++size_;
    }
    std::fill(record.begin(), record.end(), no_index);
  }
}

}  // namespace strata::detail::analysis::inline stepping
