#include "chart/walk.hpp"

namespace strata::detail::inline chart {
namespace {

void for_each_expr(const Data& data, const ExprVisitor& visit) {
  for (const PassedValue& argument : data.arguments) for_each_expr(argument.value, visit);
  for_each_expr(data.content, visit);
}

void for_own_exprs(const Action& action, const ExprVisitor& visit) {
  const auto all = [&](const auto&... parts) { (for_each_expr(parts, visit), ...); };
  std::visit(Overloaded{
                 [&](const Assign& assign) { all(assign.location, assign.value); },
                 [&](const Evaluate& evaluate) { all(evaluate.code); },
                 [&](const If& choice) {
                   for (const Branch& branch : choice.branches) all(branch.cond);
                 },
                 [&](const ForEach& loop) { all(loop.array, loop.item, loop.index); },
                 [&](const Log& log) { all(log.value); },
                 [&](const Send& send) {
                   all(send.name, send.target, send.type, send.id_location, send.delay_text,
                       send.data);
                 },
                 [&](const Cancel& cancel) { all(cancel.id); },
                 [&](const Arm& arm) { all(arm.seconds); },
                 [](const auto& /*without_expressions*/) {},
             },
             action.what);
}

}  // namespace

void for_each_action(const ActionList& actions, const ActionVisitor& visit) {
  for (const Action& action : actions) {
    visit(action);
    if (const auto* choice = std::get_if<If>(&action.what))
      for (const Branch& branch : choice->branches) for_each_action(branch.body, visit);
    if (const auto* loop = std::get_if<ForEach>(&action.what)) for_each_action(loop->body, visit);
  }
}

void for_each_action(const ChartData& chart, const ActionVisitor& visit) {
  const auto visit_all = [&](const std::vector<ActionList>& blocks) {
    for (const ActionList& actions : blocks) for_each_action(actions, visit);
  };
  visit_all(chart.setup);
  for (const State& state : chart.states) {
    visit_all(state.on_entry);
    visit_all(state.on_exit);
  }
  for (const Transition& transition : chart.transitions) for_each_action(transition.actions, visit);
  for (const Invoke& invoke : chart.invokes) visit_all(invoke.finalize);
}

void for_each_expr(const Expr& expr, const ExprVisitor& visit) {
  if (!expr.absent()) visit(expr);
  for (const Expr& operand : expr.operands) for_each_expr(operand, visit);
}

void for_each_expr(const ActionList& actions, const ExprVisitor& visit) {
  for_each_action(actions, [&](const Action& action) { for_own_exprs(action, visit); });
}

void for_each_expr(const ChartData& chart, const ExprVisitor& visit) {
  const auto all = [&](const auto&... parts) { (for_each_expr(parts, visit), ...); };
  for_each_action(chart, [&](const Action& action) { for_own_exprs(action, visit); });
  for (const State& state : chart.states)
    if (state.done_data) all(*state.done_data);
  for (const Transition& transition : chart.transitions) all(transition.guard);
  for (const Variable& variable : chart.variables) all(variable.initial_value, variable.formula);
  for (const Invariant& invariant : chart.invariants) all(invariant.holds);
  for (const Invoke& invoke : chart.invokes)
    all(invoke.type, invoke.source, invoke.id_location, invoke.data);
}

}  // namespace strata::detail::inline chart
