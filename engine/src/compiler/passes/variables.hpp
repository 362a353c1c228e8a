// The pass that turns each <data> into a typed variable and the action that initialises it.
#pragma once

#include "compiler/passes/unit.hpp"

namespace strata::detail::inline compiler::inline passes {

void add_variables(Unit& unit, bool late_binding);
/// Adds one of the compiler's own variables, and returns an expression that reads it.
Expr add_hidden_variable(ChartData& chart, std::string name, Type type, Place place);

}  // namespace strata::detail::inline compiler::inline passes
