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

/// Whether an expression uses a built-in, which a script would call by `name`.
inline bool uses(const Expr& expr, Op op, std::string_view name) {
  return expr.op == op || (expr.is_script() && expr.text.find(name) != std::string::npos);
}

/// Combines lambdas into a visitor for std::visit.
template <class... Lambdas>
struct Overloaded : Lambdas... {
  using Lambdas::operator()...;
};
template <class... Lambdas>
Overloaded(Lambdas...) -> Overloaded<Lambdas...>;

}  // namespace strata::detail::inline chart
