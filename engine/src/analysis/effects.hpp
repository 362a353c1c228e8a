// Conditions and actions, applied to a World.
#pragma once

#include "analysis/study.hpp"
#include "analysis/world.hpp"
#include "planner/planner.hpp"

namespace strata::detail::analysis {

class Effects final : Inputs {
 public:
  Effects(Study& study, const Slice& slice, Mode mode)
      : study_(study), chart_(study.chart), terms_(study.terms), slice_(slice), mode_(mode) {}

  /// Names the world that the other calls work on, and where their choices come from.
  void attach(World& world, Choices& choices) {
    world_ = &world;
    choices_ = &choices;
  }

  /// One that cannot be evaluated is false.
  Term condition(const Expr& cond);
  /// Goes one of the ways that the facts allow, and adds that to them.
  bool decide(Term condition);
  void run(const ActionList& block);
  void raise(Index event);

  /// Turns a world at rest into the one that the game's next call begins with.
  void settle(World& world);
  /// Gives up on knowing what changed since `before`, so that a loop that counts comes full circle.
  void widen(World& world, const World& before);
  /// Whether an event that the game cannot send was dropped in a flood, so the search has a gap.
  bool lost_event() const { return lost_event_; }

 private:
  Term read(const Expr& leaf) override;
  Term variable(Index index);
  Term is_active(Index state);
  Term elapsed(Index state);
  Term event_part(const Expr& leaf);

  /// These return false when an error ends the block.
  bool run_actions(const ActionList& block);
  bool run_if(const If& choice);
  bool run_action(const Action& action);
  bool survives();

  bool has_effect(const Action& action) const;
  void assign(Index index, const Action& action);
  void send(const Send& action);
  void arm(const Arm& action);
  void enqueue(std::vector<Index>& queue, Index event);

  Study& study_;
  const ChartData& chart_;
  Terms& terms_;
  const Slice& slice_;
  Mode mode_;
  World* world_ = nullptr;
  Choices* choices_ = nullptr;
  bool in_doubt_ = false;  // something may have failed since `survives` was last asked
  bool lost_event_ = false;
};

}  // namespace strata::detail::analysis
