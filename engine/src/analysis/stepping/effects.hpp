// Evaluates a chart's conditions and runs its actions on a World, with terms in place of values.
#pragma once

#include "analysis/stepping/context.hpp"
#include "analysis/stepping/value_memory.hpp"
#include "analysis/stepping/world.hpp"
#include "planner/planner.hpp"

namespace strata::detail::analysis::inline stepping {

class Effects final : Inputs {
 public:
  Effects(SearchContext& context, const Slice& slice, Viewpoint viewpoint)
      : context_(context),
        chart_(context.chart),
        terms_(context.terms),
        slice_(slice),
        mode_(viewpoint.mode),
        detail_(viewpoint.detail),
        frees_switches_(viewpoint.frees_switches),
        memory_(context, viewpoint.detail) {}

  /// Names the world that the other calls work on, and where their choices come from.
  void attach(World& world, Choices& choices) {
    world_ = &world;
    choices_ = &choices;
  }

  /// A condition that cannot be evaluated is false.
  Term condition(const Expr& cond);
  Term value(const Expr& expr) { return terms_.translate(expr, *this); }
  /// Picks an outcome of the condition that the known facts allow, and adds it to them.
  bool decide(Term condition);
  void run(const ActionList& actions);
  void raise(Index event);
  /// Lets an invoked chart answer at once with one of these events, or with none.
  void answer(std::span<const Index> events);
  /// Starts the next period of a game:every that has been tried, unless one is still running.
  void restart_period(const Transition& transition);

  /// Turns a world at rest into the one that the game's next call begins with.
  void settle(World& world);
  /// Makes unknown whatever changed since `before`, so that a loop that counts repeats a world.
  void widen(World& world, const World& before);
  /// Whether an overflowing queue dropped an event that the game cannot send, leaving a gap.
  bool lost_event() const { return lost_event_; }

 private:
  Term read(const Expr& leaf) override;
  Term truth(const Expr& cond);
  Term variable(Index index);
  Term reached(Index alarm);
  bool is_timed(Index alarm) const {
    return detail_ == Detail::exact && context_.owned.is_timed(alarm);
  }
  bool may_be_instant(Term seconds);
  bool is_settable(Index variable) const;
  Term is_active(Index state);
  Term elapsed(Index state);
  Term event_part(const Expr& leaf);

  /// These return false when an error ends the action list.
  bool run_actions(const ActionList& actions);
  bool run_if(const If& choice);
  bool run_action(const Action& action);
  bool has_not_failed();

  bool has_effect(const Action& action) const;
  Term value_of_choice(const Expr& expr);
  void assign(Index index, const Action& action);
  void send(const Send& action);
  void arm(const Arm& action);
  void enqueue(std::vector<Index>& queue, Index event);

  SearchContext& context_;
  const ChartData& chart_;
  Terms& terms_;
  const Slice& slice_;
  Mode mode_;
  Detail detail_;
  bool frees_switches_;
  ValueMemory memory_;
  World* world_ = nullptr;
  Choices* choices_ = nullptr;
  bool may_have_failed_ = false;  // something may have failed since `has_not_failed` was last asked
  bool lost_event_ = false;
};

}  // namespace strata::detail::analysis::inline stepping
