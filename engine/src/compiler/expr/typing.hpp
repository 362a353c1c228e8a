// Builds the nodes of `game` expressions, and checks and infers their types.
//
// An expression of type `any` has not been told its type yet: it reads a payload field that nothing
// declares, or stands in for a mistake that has been reported. `require` settles it.
#pragma once

#include <string_view>
#include <vector>

#include "chart/expr.hpp"
#include "compiler/input/load_report.hpp"
#include "compiler/xml/document.hpp"

namespace strata::detail::inline compiler::inline expr {

/// A node without operands.
Expr leaf(Op op, Type type, Place place, Index index = no_index);
Expr constant(Value value, Place place);
/// What stands in for a mistake. It fits everywhere, so that one mistake gives one message.
Expr mistake(Place place);
/// Operands combined by an operator that takes any number of them; a single one is itself.
Expr chain(Op op, Type type, std::vector<Expr> operands);

/// A vec2 or a vec3 of these numbers.
Expr vector_of(std::vector<Expr> parts, Place place);
/// The vector of the payload whose name `field` reads.
Expr vector_field(const Expr& field, Type type);
/// The value as a log or the game should get it: an enum's by name, and a vector as text.
Expr presented(Expr expr);
/// Once no more types are to be checked, turns that of a handle or an enum into int.
void lower_type(const Expr& expr);

bool is_number(Type type);
/// The type that holds values of both; `any` when there is none.
Type common_type(Type a, Type b);

/// Makes `expr` fit `wanted`, or reports that `what` must be of that type. `any` asks for a value.
void require(Expr& expr, Type wanted, std::string_view what, LoadReport& report);

/// Each checks its operands. `symbol` is the operator or the function as written.
Expr apply_unary(Op op, Word symbol, Expr operand, LoadReport& report);
/// Adds to `left` if that has the same operator, and the operator takes any number of operands.
Expr apply_binary(Op op, Word symbol, Expr left, Expr right, LoadReport& report);
Expr apply_math(Op op, Word symbol, std::vector<Expr> operands, LoadReport& report);
Expr apply_choose(std::vector<Expr> operands, LoadReport& report);

}  // namespace strata::detail::inline compiler::inline expr
