#include "analysis/common/structure.hpp"

#include "base/text.hpp"
#include "chart/walk.hpp"

namespace strata::detail::analysis::inline common {

Index done_event(const ChartData& chart, Index state) {
  return chart.closest_event(join(done_prefix, chart.states[state].name));
}

std::optional<std::string_view> literal_text(const Expr& expr) {
  if (expr.op != Op::constant) return std::nullopt;
  return expr.text;
}

std::optional<Duration> fixed_delay(const Send& send) {
  if (send.delay_text.absent()) return send.delay;
  if (send.delay_text.op != Op::constant) return std::nullopt;
  if (send.delay_text.type == Type::string) return parse_duration(send.delay_text.text);
  return send.delay_text.scalar.number();
}

std::optional<Duration> fixed_delay(const Arm& arm) {
  if (arm.seconds.absent()) return arm.duration;
  if (arm.seconds.op != Op::constant) return std::nullopt;
  return arm.seconds.scalar.number();
}

Structure::Structure(const ChartData& chart)
    : chart_(chart),
      domains_(chart.transitions.size(), no_index),
      can_be_final_(chart.states.size()),
      afters_(chart.transitions.size()) {
  const std::vector<Index> unstarted(chart.configuration_size, no_index);
  for (Index index = 0; index < chart.transitions.size(); ++index) {
    const Transition& transition = chart.transitions[index];
    if (!transition.is_default && !transition.targets.empty())
      domains_[index] = Planner::domain(chart, unstarted, index);
  }

  for (auto state = static_cast<Index>(chart.states.size()); state-- > 0;) {
    bool any = false;
    bool all = true;
    for_each_child(chart, state, [&](Index child) {
      any |= chart.states[child].kind == StateKind::final;
      all &= can_be_final_[child];
    });
    can_be_final_[state] = chart.states[state].kind == StateKind::parallel ? all : any;
  }

  for_each_action(chart, [&](const Action& action) {
    const auto* arm = std::get_if<Arm>(&action.what);
    if (arm != nullptr && !chart.alarms[arm->alarm].is_cooldown && arm->duration != Arm::endless)
      afters_[chart.alarms[arm->alarm].transition] = fixed_delay(*arm);
  });
  find_deadlines();
}

void Structure::find_deadlines() {
  std::vector<bool> resumes_children(chart_.states.size());
  for (const State& state : chart_.states)
    if (state.resumes) resumes_children[state.parent] = true;
  for (Index state = 0; state < chart_.states.size(); ++state) {
    const State& source = chart_.states[state];
    may_resume_.push_back(state != 0 &&
                          (resumes_children[source.parent] || may_resume_[source.parent]));
    // A state that resumes may outlast any one stay of its parent.
    Index deadline =
        state == 0 || resumes_children[source.parent] ? no_index : deadlines_[source.parent];
    for (Index index = source.first_transition; index < source.end_transition; ++index) {
      const Transition& transition = chart_.transitions[index];
      if (transition.guard.op == Op::reached && transition.events.empty() && after(index) &&
          exits(index, state) && (deadline == no_index || after(deadline) > after(index)))
        deadline = index;
    }
    deadlines_.push_back(deadline);
  }
}

}  // namespace strata::detail::analysis::inline common
