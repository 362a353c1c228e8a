#include "compiler/expr/expr_compiler.hpp"

#include "compiler/expr/lexer.hpp"
#include "compiler/expr/names.hpp"
#include "compiler/expr/parser.hpp"
#include "compiler/expr/typing.hpp"
#include "compiler/xml/writer.hpp"

namespace strata::detail::inline compiler::inline expr {

bool ExprCompiler::refuse_without_data(Place place, std::string_view what) {
  if (chart_.model != DataModel::null) return false;
  report_.error(place, "needs-datamodel",
                join("the 'null' data model has only In('id') and literals, not ", what,
                     "; put datamodel=\"game\" on <scxml>"));
  return true;
}

Expr ExprCompiler::keep(Op op, Type type, std::string_view text, Place place) {
  Expr expr = leaf(op, type, place, chart_.script_count++);
  expr.text = text;
  return expr;
}

// The standard writes In(id), and everyone else In('id').
Expr ExprCompiler::null_condition(const Text& text) {
  Lexer lexer(text.str());
  const bool opens = lexer.next().text == "In" && lexer.next().is("(");
  const Token id = lexer.next();
  const bool quoted = id.kind == TokenKind::literal && id.type == Type::string;
  if (!opens || (!quoted && id.kind != TokenKind::name) || !lexer.next().is(")") ||
      lexer.next().kind != TokenKind::end) {
    refuse_without_data(text.place(), quote(text.trimmed().text));
    return mistake(text.place());
  }
  const Word name{quoted ? id.string : id.text, text.place_at(id.offset + (quoted ? 1 : 0))};
  return leaf(Op::in, Type::boolean, text.place(),
              find_state(chart_, name, "unknown-state", report_));
}

Expr ExprCompiler::condition(const Text& text, const Scope& scope) {
  if (is_scripted())
    return keep(Op::script_value, Type::boolean, text.trimmed().text, text.place());
  if (chart_.model == DataModel::null) return null_condition(text);
  return value(text, Type::boolean, "a condition", scope);
}

Expr ExprCompiler::value(const Text& text, Type wanted, std::string_view what, const Scope& scope) {
  if (is_scripted()) return keep(Op::script_value, Type::any, text.trimmed().text, text.place());
  if (chart_.model == DataModel::null && !parse_literal(text)) {
    refuse_without_data(text.place(), quote(text.trimmed().text));
    return mistake(text.place());
  }
  Expr expr = parse_expression(text, vocabulary_, scope, report_);
  require(expr, wanted, what, report_);
  return expr;
}

Expr ExprCompiler::location(const Text& text) {
  const Word name = text.trimmed();
  if (is_scripted()) return keep(Op::script_location, Type::any, name.text, name.place);
  if (refuse_without_data(name.place, "variables")) return mistake(name.place);
  if (name.text.find('[') == std::string_view::npos)
    return Names(vocabulary_, {}, report_).location(name);
  report_needs_ecmascript(name.place, quote(name.text), report_);
  return mistake(name.place);
}

void ExprCompiler::script(const Text& text, const Scope& scope, ActionList& actions) {
  if (text.blank()) return;
  if (is_scripted())
    actions.push_back(
        {Evaluate{keep(Op::script_program, Type::any, text.trimmed().text, text.place())},
         text.place()});
  else if (!refuse_without_data(text.place(), "scripts"))
    parse_script(text, vocabulary_, scope, report_, actions);
}

Expr ExprCompiler::inline_value(const Text& text, Type wanted, std::string_view what,
                                const Scope& scope) {
  if (is_scripted()) return keep(Op::script_content, Type::any, text.trimmed().text, text.place());
  return value(text, wanted, what, scope);
}

Expr ExprCompiler::value_of(const Element& element, Type wanted, std::string_view what,
                            const Scope& scope) {
  if (const Text* expr = element.filled("expr")) return value(*expr, wanted, what, scope);
  if (element.children.empty())
    return element.text.blank() ? Expr() : inline_value(element.text, wanted, what, scope);
  const Place place = element.children.front().place;
  if (is_scripted()) return inline_value(Text(inner_xml(element), place), wanted, what, scope);
  report_needs_ecmascript(place, "XML as a value", report_);
  return mistake(place);
}

Expr ExprCompiler::content(const Element& element, const Scope& scope) {
  if (is_scripted() || element.filled("expr") != nullptr || !element.has_content())
    return presented(value_of(element, Type::any, "the content", scope));
  const bool is_xml = !element.children.empty();
  std::optional<Expr> literal = is_xml ? std::nullopt : parse_literal(element.text);
  Expr expr =
      literal ? std::move(*literal)
              : constant(is_xml ? inner_xml(element) : one_line(element.text.str()), element.place);
  if (expr.text.size() > limits::string_bytes)
    report_.exceeded(element.place, limits::string_bytes, "bytes in a string");
  return expr;
}

}  // namespace strata::detail::inline compiler::inline expr
