#include "chart/walk.hpp"

namespace strata::detail::inline chart {
namespace {

void visit_roots(const Expr& expr, const ExprVisitor& visit) { visit(expr); }

void visit_roots(const Data& data, const ExprVisitor& visit) {
  for (const PassedValue& argument : data.arguments) visit(argument.value);
  visit(data.content);
}

}  // namespace

void for_each_root(const Action& action, const ExprVisitor& visit) {
  const auto all = [&](const auto&... parts) { (visit_roots(parts, visit), ...); };
  std::visit(Overloaded{
                 [&](const Assign& assign) { all(assign.location, assign.value); },
                 [&](const Evaluate& evaluate) { all(evaluate.code); },
                 [&](const If& choice) {
                   for (const Branch& branch : choice.branches) all(branch.cond);
                 },
                 [&](const ForEach& loop) { all(loop.array, loop.item, loop.index); },
                 [&](const Log& log) { all(log.value); },
                 [&](const Send& send) {
                   all(send.name, send.target, send.type, send.to, send.id_location,
                       send.delay_text, send.data);
                 },
                 [&](const Cancel& cancel) { all(cancel.id); },
                 [&](const Arm& arm) { all(arm.seconds); },
                 [](const auto& /*without_expressions*/) {},
             },
             action.what);
}

void for_each_other_root(const ChartData& chart, const ExprVisitor& visit) {
  const auto all = [&](const auto&... parts) { (visit_roots(parts, visit), ...); };
  for (const State& state : chart.states)
    if (state.done_data) all(*state.done_data);
  for (const Variable& variable : chart.variables) all(variable.initial_value, variable.formula);
  for (const Invariant& invariant : chart.invariants) all(invariant.holds);
  for (const Invoke& invoke : chart.invokes)
    all(invoke.type, invoke.source, invoke.id_location, invoke.data);
}

void for_each_action(const ActionList& actions, const ActionVisitor& visit) {
  for (const Action& action : actions) {
    visit(action);
    if (const auto* choice = std::get_if<If>(&action.what))
      for (const Branch& branch : choice->branches) for_each_action(branch.body, visit);
    if (const auto* loop = std::get_if<ForEach>(&action.what)) for_each_action(loop->body, visit);
  }
}

void for_each_list(const ChartData& chart, const std::function<void(const ActionList&)>& visit) {
  const auto visit_all = [&](const std::vector<ActionList>& lists) {
    for (const ActionList& actions : lists) visit(actions);
  };
  visit_all(chart.setup);
  for (const State& state : chart.states) {
    visit_all(state.on_entry);
    visit_all(state.on_exit);
  }
  for (const Transition& transition : chart.transitions) visit(transition.actions);
  for (const Invoke& invoke : chart.invokes) visit_all(invoke.finalize);
}

void for_each_action(const ChartData& chart, const ActionVisitor& visit) {
  for_each_list(chart, [&](const ActionList& actions) { for_each_action(actions, visit); });
}

void for_each_write(const ChartData& chart,
                    const std::function<void(const Variable&, Place)>& visit) {
  const auto write = [&](const Expr& location, Place place) {
    if (location.op == Op::variable && location.index < chart.declared_variables)
      visit(chart.variables[location.index], place);
  };
  for_each_action(chart, [&](const Action& action) {
    const auto* const assign = std::get_if<Assign>(&action.what);
    if (assign != nullptr && !assign->is_initial) write(assign->location, action.place);
    if (const auto* send = std::get_if<Send>(&action.what)) write(send->id_location, action.place);
  });
  for (const Invoke& invoke : chart.invokes) write(invoke.id_location, invoke.place);
  for (const Variable& variable : chart.variables)
    if (variable.base != no_index) visit(variable, variable.place);
}

void for_each_expr(const Expr& expr, const ExprVisitor& visit) {
  if (!expr.absent()) visit(expr);
  for (const Expr& operand : expr.operands) for_each_expr(operand, visit);
}

void for_each_expr(const ActionList& actions, const ExprVisitor& visit) {
  for_each_action(actions, [&](const Action& action) {
    for_each_root(action, [&](const Expr& root) { for_each_expr(root, visit); });
  });
}

void for_each_expr(const ChartData& chart, const ExprVisitor& visit) {
  for_each_list(chart, [&](const ActionList& actions) { for_each_expr(actions, visit); });
  for (const Transition& transition : chart.transitions) for_each_expr(transition.guard, visit);
  for_each_other_root(chart, [&](const Expr& root) { for_each_expr(root, visit); });
}

}  // namespace strata::detail::inline chart
