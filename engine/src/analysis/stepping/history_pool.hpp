// Keeps a chart with many history states from multiplying its configurations by each of them.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "analysis/stepping/world.hpp"
#include "planner/planner.hpp"

namespace strata::detail::analysis::inline stepping {

/// Takes the records of history states out of a configuration, and lets a transition to one resume
/// from any that it ever had. That allows more than can happen, so it suits only reachability.
class HistoryPool {
 public:
  /// Pools nothing.
  HistoryPool() = default;
  /// Pools each history that only transitions from outside its parent lead to. For those, the
  /// record makes no difference to which transitions are selected.
  explicit HistoryPool(const ChartData& shape);

  /// Puts back a record for each pooled history that the transition targets.
  void recall(const Transition& transition, Configuration configuration, Choices& choices) const;
  /// Takes away what a state that was exited has recorded, or one that was entered has recalled.
  void collect(Index state, Configuration configuration);

  /// How many records it holds. The search must be repeated until that stops growing.
  std::size_t size() const { return size_; }

 private:
  struct RecordSet {
    Index width = 0;
    std::vector<std::vector<Index>> records;
    std::set<std::vector<Index>> known;
  };

  Index position_of(Index history) const;

  const ChartData* shape_ = nullptr;
  std::map<Index, RecordSet> pools_;  // by where the record lies in a configuration
  std::size_t size_ = 0;
};

}  // namespace strata::detail::analysis::inline stepping
