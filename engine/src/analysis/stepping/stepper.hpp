// Takes a World through one microstep, with the same planner as a real machine.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "analysis/stepping/effects.hpp"
#include "analysis/stepping/history_pool.hpp"

namespace strata::detail::analysis::inline stepping {

/// What has happened in any world so far, by the numbers of a slice's shape.
struct Coverage {
  explicit Coverage(const ChartData& shape)
      : entered(shape.states.size()),
        left(shape.states.size()),
        asked(shape.transitions.size()),
        fired(shape.transitions.size()),
        lost_to(shape.transitions.size(), no_index) {}

  std::vector<bool> entered;
  std::vector<bool> left;   // other than by a transition of its own that comes straight back
  std::vector<bool> asked;  // its guard was evaluated
  std::vector<bool> fired;
  std::vector<Index> lost_to;  // a transition that pre-empted it
};

/// Whether a transition has a target beyond `state` and its descendants.
bool leads_out_of(const ChartData& chart, const Transition& transition, Index state);

class Stepper final : Oracle {
 public:
  /// `at_checkpoint` is called wherever the runtime would check the invariants.
  Stepper(SearchContext& context, const Slice& slice, Viewpoint viewpoint, HistoryPool& history,
          std::function<void()> at_checkpoint);

  /// The world before the chart starts.
  World unstarted() const;
  /// Does the next thing that a machine would do. False if that is nothing: the world is at rest.
  bool advance(World& world, Choices& choices);
  /// The transitions that the last call of `advance` took.
  std::span<const Index> taken() const { return taken_; }

  bool has_finished(const World& world) const;
  /// The descriptors of the active states' transitions, each once.
  std::vector<Index> descriptors(const World& world) const;
  /// Whether an event may come from outside the chart, while the world is at rest.
  bool can_arrive(const World& world, Index event) const;
  /// At a checkpoint: what is known if an invariant does not hold; no_index if it must hold.
  FactSet violation(Index invariant);

  Effects& effects() { return effects_; }
  const Coverage& coverage() const { return coverage_; }

 private:
  bool enabled(Index transition) override;
  Index draw(std::span<const Index> enabled) override;
  void preempted(Index loser, Index winner) override { coverage_.lost_to[loser] = winner; }

  void start();
  bool take_next_event();
  void forward(Index event);
  bool offer_buffered();
  bool offer(Index event);
  void perform(const Microstep& step);
  void exit(Index state, const Microstep& step);
  void enter(const Entry& entry);
  void run_transition(Index transition);

  SearchContext& context_;
  const Slice& slice_;
  const ChartData& shape_;
  Mode mode_;
  HistoryPool& history_;
  std::function<void()> at_checkpoint_;
  Effects effects_;
  Planner planner_;
  Coverage coverage_;
  World* world_ = nullptr;
  Choices* choices_ = nullptr;
  std::vector<Index> taken_;
  std::vector<Index> planned_;  // the configuration that the microstep under way ends in
};

}  // namespace strata::detail::analysis::inline stepping
