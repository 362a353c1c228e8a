// Compiles the expressions and scripts of the `game` data model.
#pragma once

#include <optional>

#include "chart/action.hpp"
#include "compiler/expr/vocabulary.hpp"

namespace strata::detail::inline compiler::inline expr {

/// The result may still be of type `any`; pass it to `require`.
Expr parse_expression(const Text& text, Vocabulary& vocabulary, const Scope& scope,
                      LoadReport& report);
/// Appends an action for each call and assignment.
void parse_script(const Text& text, Vocabulary& vocabulary, const Scope& scope, LoadReport& report,
                  ActionList& actions);
/// The constant that the text is, if it is one number, bool or quoted string.
std::optional<Expr> parse_literal(const Text& text);

}  // namespace strata::detail::inline compiler::inline expr
