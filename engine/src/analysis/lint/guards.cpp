#include "analysis/lint/guards.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "analysis/symbolic/solver.hpp"

namespace strata::detail::analysis::inline lint {
namespace {

class GuardLint final : Inputs {
 public:
  GuardLint(const ChartData& chart, const Structure& structure, Findings& findings)
      : chart_(chart), structure_(structure), findings_(findings), terms_(chart), solver_(terms_) {}

  void check(Index state) {
    source_ = state;
    earlier_.clear();
    bool has_weight = false;
    const State& source = chart_.states[state];
    for (Index index = source.first_transition; index < source.end_transition; ++index) {
      const Transition& transition = chart_.transitions[index];
      reads_payload_ = false;
      const Term holds =
          transition.guard.absent() ? always : terms_.translate(transition.guard, *this);
      const Guard guard{index, holds, reads_payload_};
      if (!solver_.satisfiable(std::array{holds})) {
        findings_.explain(index, "impossible-guard",
                          join("this condition can never hold while ", findings_.state(state),
                               " is active; correct it or remove the transition"));
        continue;
      }
      // A draw that an earlier transition begins passes over all that stands between.
      if (transition.weight.empty() || !std::exchange(has_weight, true)) check_shadow(guard);
      for (const Index event : descriptors(transition)) remember(earlier_[event], guard);
    }
    check_timers(state);
  }

 private:
  static constexpr std::size_t guards_compared = 8;

  struct Guard {
    Index transition = 0;
    Term holds = always;
    bool can_fail = false;  // for want of a payload field
  };

  static std::span<const Index> descriptors(const Transition& transition) {
    return transition.events.empty() ? std::span(&no_index, 1) : std::span(transition.events);
  }

  static void remember(std::vector<Guard>& guards, const Guard& guard) {
    if (!guards.empty() && guards.back().holds == always) return;
    if (guards.size() == guards_compared) guards.erase(guards.begin());
    guards.push_back(guard);
  }

  Term read(const Expr& leaf) override {
    if (leaf.op == Op::call) return terms_.call(leaf, *this);
    if (leaf.op == Op::in) return is_active(leaf.index);
    if (leaf.is_script()) return unknown;
    reads_payload_ |= leaf.op == Op::event_field || leaf.op == Op::event_data;
    return terms_.input(leaf.op, leaf.type,
                        leaf.index == no_index ? terms_.intern(leaf.text) : leaf.index);
  }

  Term is_active(Index state) {
    if (is_within(chart_, state, source_)) return always;
    Index common = source_;
    while (!chart_.contains(common, state)) common = chart_.states[common].parent;
    if (common != source_ && chart_.states[common].kind != StateKind::parallel) return never;
    return terms_.input(Op::in, Type::boolean, state);
  }

  /// An earlier transition that takes `event` whenever `guard` holds.
  Index shadow_of(const Guard& guard, Index event) {
    for (;; event = chart_.events[event].prefix) {
      for (const Guard& other : earlier_[event])
        if ((guard.can_fail || !other.can_fail) &&
            !solver_.satisfiable(std::array{guard.holds, terms_.negation(other.holds)}))
          return other.transition;
      if (event == no_index || event == 0) return no_index;
    }
  }

  void check_shadow(const Guard& guard) {
    Index shadow = no_index;
    for (const Index event : descriptors(chart_.transitions[guard.transition])) {
      shadow = shadow_of(guard, event);
      if (shadow == no_index) return;
    }
    findings_.explain(guard.transition, "shadowed-transition",
                      join("this transition never fires, because ", findings_.transition(shadow),
                           " is enabled whenever it is and comes first; put this one before it, "
                           "or narrow the other"));
  }

  /// Finds the timers that would come after the one that is sure to end a state's stay.
  void check_timers(Index state) {
    const State& source = chart_.states[state];
    const Index deadline = structure_.deadline(state);
    if (deadline == no_index) return;
    for (Index index = source.first_transition; index < source.end_transition; ++index)
      if (structure_.after(index) > structure_.after(deadline))
        findings_.explain(
            index, "shadowed-transition",
            join("this transition never fires, because ", findings_.transition(deadline),
                 " leaves ", findings_.state(state), " after ", chart_.transitions[deadline].after,
                 "; shorten this ", chart_.transitions[index].repeats ? "game:every" : "game:after",
                 " or lengthen that one"));
  }

  const ChartData& chart_;
  const Structure& structure_;
  Findings& findings_;
  Terms terms_;
  Solver solver_;
  std::map<Index, std::vector<Guard>> earlier_;  // by descriptor, in this state
  Index source_ = 0;
  bool reads_payload_ = false;
};

}  // namespace

void lint_guards(const ChartData& chart, const Structure& structure, Findings& findings) {
  GuardLint lint(chart, structure, findings);
  for (Index state = 0; state < chart.states.size(); ++state) lint.check(state);
}

}  // namespace strata::detail::analysis::inline lint
