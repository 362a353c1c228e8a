#include "analysis/slicing/usage.hpp"

#include <algorithm>
#include <set>

#include "chart/walk.hpp"

namespace strata::detail::analysis::inline slicing {
namespace {

bool reads_event(const Expr& expr) {
  return expr.op == Op::event_name || expr.op == Op::event_field || expr.op == Op::event_data;
}

bool can_raise_errors(const ChartData& chart) {
  bool found = !chart.invokes.empty() || !chart.custom_elements.empty();
  for_each_expr(chart, [&](const Expr& expr) {
    found |= expr.is_script() || reads_event(expr) || expr.op == Op::divide ||
             expr.op == Op::remainder || expr.op == Op::sqrt;
  });
  for_each_action(
      chart, [&](const Action& action) { found |= std::holds_alternative<Send>(action.what); });
  return found;
}

bool has_late_reader(const ChartUsage& usage, const ChartData& chart) {
  bool found = false;
  const auto count = [&](const Expr& root) {
    for_each_expr(root, [&](const Expr& expr) { found |= reads_event(expr); });
  };
  const auto count_list = [&](const ActionList& actions) {
    for_each_action(actions,
                    [&](const Action& action) { usage.for_each_influence(action, count); });
  };
  for (const Transition& transition : chart.transitions) {
    if (!transition.events.empty()) continue;
    count(transition.guard);
    count_list(transition.actions);
  }
  for (const State& state : chart.states) {
    std::for_each(state.on_entry.begin(), state.on_entry.end(), count_list);
    std::for_each(state.on_exit.begin(), state.on_exit.end(), count_list);
  }
  return found;
}

}  // namespace

SendRoute route_of(const Send& send) {
  const std::optional<std::string_view> type = literal_text(send.type);
  const std::optional<std::string_view> target = literal_text(send.target);
  if (!send.to.absent() || (type && !is_scxml_send_type(*type))) return SendRoute::elsewhere;
  if (target == "") return SendRoute::external;
  if (target && target != "#_internal") return SendRoute::elsewhere;
  return type && target && fixed_delay(send) == Duration() ? SendRoute::internal
                                                           : SendRoute::either;
}

ChartUsage::ChartUsage(const ChartData& chart, Terms& terms)
    : chart_(chart), terms_(terms), initial_values_(chart.variables.size()) {
  for (Index index = 0; index < chart.variables.size(); ++index) {
    const Variable& variable = chart.variables[index];
    const Term initial = terms.translate(variable.initial_value, *this);
    if (index < chart.declared_variables || public_variable(index) == no_index)
      initial_values_[index] = terms.is_constant(initial) ? terms[initial].number : variable.preset;
    if (variable.base != no_index) initial_values_[variable.base] = initial_values_[index];
  }
  find_watched();
  find_events();
  find_marks();
  reads_event_late = has_late_reader(*this, chart);
}

Term ChartUsage::read(const Expr& leaf) {
  return leaf.op == Op::variable ? terms_.constant(leaf.type, initial_values_[leaf.index])
                                 : unknown;
}

Index ChartUsage::written_by(const Action& action) const {
  const Expr* location = nullptr;
  if (const auto* assign = std::get_if<Assign>(&action.what)) location = &assign->location;
  if (const auto* send = std::get_if<Send>(&action.what)) location = &send->id_location;
  Index variable = location != nullptr && location->op == Op::variable ? location->index : no_index;
  if (const auto* initialize = std::get_if<Initialize>(&action.what))
    variable = initialize->variable;
  const Index base = variable == no_index ? no_index : chart_.variables[variable].base;
  return base == no_index ? variable : base;
}

void ChartUsage::for_each_influence(const Action& action,
                                    const std::function<void(const Expr&)>& visit) const {
  if (const auto* choice = std::get_if<If>(&action.what))
    for (const Branch& branch : choice->branches) visit(branch.cond);
  if (const auto* arm = std::get_if<Arm>(&action.what)) visit(arm->seconds);
  if (const auto* send = std::get_if<Send>(&action.what)) visit(send->delay_text);
  const auto* assign = std::get_if<Assign>(&action.what);
  if (assign != nullptr && written_by(action) != no_index && watched[written_by(action)])
    visit(assign->value);
}

Index ChartUsage::public_variable(Index variable) const {
  if (variable < chart_.declared_variables) return variable;
  const Index modified = chart_.variables[variable].part_of;
  return modified != no_index && chart_.variables[modified].base == variable ? modified : no_index;
}

double ChartUsage::usual_value(Term term) const {
  return terms_.evaluate(term, [&](const TermData& input) { return usual_value(input); });
}

void ChartUsage::find_watched() {
  watched.resize(chart_.variables.size());
  std::vector<std::vector<const Expr*>> sources(chart_.variables.size());
  std::vector<const Expr*> pending;
  for (const Transition& transition : chart_.transitions) pending.push_back(&transition.guard);
  for (const Invariant& invariant : chart_.invariants) pending.push_back(&invariant.holds);
  for_each_action(chart_, [&](const Action& action) {
    for_each_influence(action, [&](const Expr& cond) { pending.push_back(&cond); });
    const auto* assign = std::get_if<Assign>(&action.what);
    if (assign != nullptr && written_by(action) != no_index)
      sources[written_by(action)].push_back(&assign->value);
  });

  while (!pending.empty()) {
    const Expr& next = *pending.back();
    pending.pop_back();
    for_each_expr(next, [&](const Expr& expr) {
      if (expr.op != Op::variable || watched[expr.index]) return;
      watched[expr.index] = true;
      pending.push_back(&chart_.variables[expr.index].formula);
      pending.insert(pending.end(), sources[expr.index].begin(), sources[expr.index].end());
    });
  }
}

void ChartUsage::find_events() {
  for (const EventEntry& event : chart_.events)
    sendable.push_back(event.declared || !(event.name + '.').starts_with(done_prefix));
  for (Index state = 0; state < chart_.states.size(); ++state)
    done_events.push_back(chart_.states[state].is_leaf() ? 0 : done_event(chart_, state));

  std::set<Index> unpredictable;
  bool any_unpredictable = false;
  if (can_raise_errors(chart_))
    for (const char* name : {"error.execution", "error.communication", "error.platform"})
      unpredictable.insert(chart_.closest_event(name));
  const auto note = [&](const Action& action, bool repeated) {
    const auto* raise = std::get_if<Raise>(&action.what);
    if (raise != nullptr && repeated) unpredictable.insert(raise->event);
    const auto* send = std::get_if<Send>(&action.what);
    if (send == nullptr) return;
    const SendRoute route = route_of(*send);
    const bool may_be_internal = route == SendRoute::internal || route == SendRoute::either;
    if (send->event == no_index) {
      any_unpredictable |= may_be_internal;
      return;
    }
    sendable[send->event] = true;
    if (may_be_internal && (repeated || route == SendRoute::either))
      unpredictable.insert(send->event);
  };
  for_each_action(chart_, [&](const Action& action) {
    note(action, false);
    if (const auto* loop = std::get_if<ForEach>(&action.what))
      for_each_action(loop->body, [&](const Action& inner) { note(inner, true); });
  });
  for (Index event = 0; event < chart_.events.size(); ++event)
    if (any_unpredictable || unpredictable.contains(event)) unpredictable_events.push_back(event);
}

void ChartUsage::find_marks() {
  for_each_expr(chart_, [&](const Expr& expr) {
    if (expr.op == Op::elapsed) elapsed_marks.try_emplace(expr.index);
    if (expr.op < Op::less || expr.op > Op::not_equal) return;
    for (const std::size_t side : {0U, 1U}) {
      if (expr.operands[side].op != Op::elapsed) continue;
      const Duration mark = usual_value(terms_.translate(expr.operands[1 - side], *this));
      const Duration just_after = mark.seconds() + 0.001;
      std::vector<Duration>& marks = elapsed_marks[expr.operands[side].index];
      if (mark.valid() && just_after.valid()) marks.insert(marks.end(), {mark, just_after});
    }
  });
  for (auto& [state, marks] : elapsed_marks) std::sort(marks.begin(), marks.end());
}

}  // namespace strata::detail::analysis::inline slicing
