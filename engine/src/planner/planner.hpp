// SCXML's rules of selection, exit and entry (appendix D). Nothing else knows them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory_resource>
#include <span>
#include <vector>

#include "chart/chart_data.hpp"

namespace strata::detail::inline planner {

/// `ChartData::configuration_size` entries: the active state of each lane, then the history
/// records. Unused entries are no_index. Before the start, all are.
using Configuration = std::span<Index>;
using ConstConfiguration = std::span<const Index>;

inline bool is_active(const ChartData& chart, ConstConfiguration configuration, Index state) {
  return configuration[chart.states[state].lane] == state;
}

/// Visits the child states, leaving out history.
template <class Visit>
void for_each_child(const ChartData& chart, Index parent, Visit visit) {
  for (Index child = parent + 1; child < chart.states[parent].end; child = chart.states[child].end)
    if (!chart.states[child].is_history()) visit(child);
}

/// Answers what the planner cannot know. Each question is put at most once in a selection.
class Oracle {
 public:
  /// Whether the guard of a transition that has one holds.
  virtual bool enabled(Index transition) = 0;
  /// Picks one of the weighted transitions that it has just found enabled.
  virtual Index draw(std::span<const Index> enabled) = 0;
  /// Whether a hook of this state takes an event that none of its transitions took.
  virtual bool handles(Index /*state*/) { return false; }
  /// Told when `loser` was selected but conflicts with `winner`.
  virtual void preempted(Index /*loser*/, Index /*winner*/) {}

 protected:
  ~Oracle() = default;
};

struct Entry {
  Index state = 0;
  bool by_default = false;  // the actions of its initial transition follow its own
  std::uint16_t completed_parallels =
      0;  // of a final state: how many it completes, from its grandparent up
  Index history_default = no_index;  // a history's default transition, whose actions follow those
  Index resumed_by = no_index;       // the history with game:timers="resume" that restores it
};

/// What one microstep does, in order.
struct Microstep {
  explicit Microstep(std::pmr::memory_resource* memory)
      : exits(memory), transitions(memory), entries(memory) {}

  std::pmr::vector<Index> exits;        // descending
  std::pmr::vector<Index> transitions;  // as selected
  std::pmr::vector<Entry> entries;      // ascending
};

/// Holds only scratch memory, so results depend on the arguments alone. A returned reference is
/// valid until the next call.
class Planner {
 public:
  explicit Planner(std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  /// The optimal enabled transitions for `event`, or the eventless ones for no_index.
  /// `handler_lanes` are the lanes, ascending, of the states that `Oracle::handles` is asked about.
  std::span<const Index> select(const ChartData& chart, ConstConfiguration configuration,
                                Index event, Oracle& oracle,
                                std::span<const Index> handler_lanes = {});

  /// Takes transitions that `select` returned, and changes `configuration` to the result.
  const Microstep& take(const ChartData& chart, Configuration configuration,
                        std::span<const Index> transitions);

  /// Goes to a state as a transition from its nearest active ancestor that has one active child.
  const Microstep& jump(const ChartData& chart, Configuration configuration, Index target);

  /// Enters the default descendants wherever an active state lacks them. This starts a chart from
  /// an empty configuration, and repairs one that lost states in a hot reload.
  /// `targets` are entered too; with what is active, they must hold the parent of each state.
  const Microstep& complete(const ChartData& chart, Configuration configuration,
                            std::span<const Index> targets = {});
  /// Adds the same defaults below one active state, and looks at no other lane.
  void complete_below(const ChartData& chart, Configuration configuration, Index top);

  /// The state whose descendants a transition with targets exits and enters.
  static Index domain(const ChartData& chart, ConstConfiguration configuration, Index transition);

 private:
  class Selection;
  class Entrance;

  struct Open {
    Index state;
    bool asked;
  };
  struct Claim {
    Index position;  // in `selected_`
    Index domain;
  };

  std::pmr::vector<Index> lanes_;
  std::pmr::vector<Open> open_;
  std::pmr::vector<Index> selected_;
  std::pmr::vector<Claim> claims_;
  std::pmr::vector<Index> domains_;
  std::pmr::vector<Index> history_defaults_;
  std::pmr::vector<Index> resuming_;  // histories
  Microstep step_;
};

/// Whether a history would enter this state because its record holds it.
bool restores(const ChartData& chart, ConstConfiguration configuration, Index history, Index state);
/// Visits each such state, in document order.
void for_each_restored(const ChartData& chart, ConstConfiguration configuration, Index history,
                       const std::function<void(Index)>& visit);

/// Appends the states that a history state has recorded: children if shallow, leaves if deep.
void recorded_states(const ChartData& chart, ConstConfiguration configuration, Index history,
                     std::vector<Index>& states);

}  // namespace strata::detail::inline planner
