// What the passes call to compile an expression or a script. For the `game` data model it parses
// and checks types; for `ecmascript` it keeps the text for the script engine.
#pragma once

#include <string_view>

#include "compiler/expr/vocabulary.hpp"

namespace strata::detail::inline compiler::inline expr {

/// `what` names the expression in a message, as in "`what` must be a string".
class ExprCompiler {
 public:
  ExprCompiler(ChartData& chart, Vocabulary& vocabulary, LoadReport& report)
      : chart_(chart), vocabulary_(vocabulary), report_(report) {}

  /// Whether expressions are kept as text, for a script engine.
  bool is_scripted() const { return chart_.model >= DataModel::ecmascript; }
  /// Reports the element if the chart's data model is `null`.
  bool refuse_without_data(Place place, std::string_view what);

  Expr condition(const Text& text, const Scope& scope);
  Expr value(const Text& text, Type wanted, std::string_view what, const Scope& scope);
  Expr location(const Text& text);
  void script(const Text& text, const Scope& scope, ActionList& actions);

  /// The text of a <data> or an <assign>, or of the file that it names.
  Expr inline_value(const Text& text, Type wanted, std::string_view what, const Scope& scope);
  /// The `expr` of a <data> or an <assign>, or else what it holds. Absent if there is neither.
  Expr value_of(const Element& element, Type wanted, std::string_view what, const Scope& scope);
  /// The same for a <content>.
  Expr content(const Element& element, const Scope& scope);

 private:
  Expr keep(Op op, Type type, std::string_view text, Place place);
  Expr null_condition(const Text& text);

  ChartData& chart_;
  Vocabulary& vocabulary_;
  LoadReport& report_;
};

}  // namespace strata::detail::inline compiler::inline expr
