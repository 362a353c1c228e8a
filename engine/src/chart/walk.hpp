// Visits every action and expression of a chart.
#pragma once

#include <functional>

#include "chart/chart_data.hpp"

namespace strata::detail::inline chart {

using ActionVisitor = std::function<void(const Action&)>;
using ExprVisitor = std::function<void(const Expr&)>;

/// Each visits parents before their children, nested actions and operands included.
void for_each_action(const ActionList& actions, const ActionVisitor& visit);
void for_each_action(const ChartData& chart, const ActionVisitor& visit);
void for_each_expr(const Expr& expr, const ExprVisitor& visit);
void for_each_expr(const ActionList& actions, const ExprVisitor& visit);
void for_each_expr(const ChartData& chart, const ExprVisitor& visit);

/// The lists of actions that are inside no other.
void for_each_list(const ChartData& chart, const std::function<void(const ActionList&)>& visit);
/// Whole expressions, absent ones included: those of one action, and those that are neither in an
/// action nor a guard.
void for_each_root(const Action& action, const ExprVisitor& visit);
void for_each_other_root(const ChartData& chart, const ExprVisitor& visit);

/// Whether an expression uses a built-in, which a script would call by `name`.
inline bool uses(const Expr& expr, Op op, std::string_view name) {
  return expr.op == op || (expr.is_script() && expr.text.find(name) != std::string::npos);
}

/// Whether an expression takes a number from the machine's generator.
inline bool rolls(const Expr& expr) {
  return expr.op == Op::weigh || uses(expr, Op::random, "random");
}

/// Visits each declared variable that a chart assigns or modifies, with the place where it does.
void for_each_write(const ChartData& chart,
                    const std::function<void(const Variable&, Place)>& visit);

/// Combines lambdas into a visitor for std::visit.
template <class... Lambdas>
struct Overloaded : Lambdas... {
  using Lambdas::operator()...;
};
template <class... Lambdas>
Overloaded(Lambdas...) -> Overloaded<Lambdas...>;

}  // namespace strata::detail::inline chart
