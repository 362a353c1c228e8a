#include "compiler/expr/parser.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/integers.hpp"
#include "chart/arithmetic.hpp"
#include "compiler/expr/lexer.hpp"
#include "compiler/expr/names.hpp"
#include "compiler/expr/typing.hpp"

namespace strata::detail::inline compiler::inline expr {
namespace {

struct Operator {
  std::string_view symbol;
  Op op;
  int precedence;
};

constexpr std::array<Operator, 15> operators{{
    {"||", Op::logical_or, 1},
    {"&&", Op::logical_and, 2},
    {"==", Op::equal, 3},
    {"===", Op::equal, 3},
    {"!=", Op::not_equal, 3},
    {"!==", Op::not_equal, 3},
    {"<", Op::less, 4},
    {"<=", Op::less_equal, 4},
    {">", Op::greater, 4},
    {">=", Op::greater_equal, 4},
    {"+", Op::add, 5},
    {"-", Op::subtract, 5},
    {"*", Op::multiply, 6},
    {"/", Op::divide, 6},
    {"%", Op::remainder, 6},
}};

const Operator* find_operator(std::string_view symbol) {
  for (const Operator& known : operators)
    if (known.symbol == symbol) return &known;
  return nullptr;
}

Expr literal_of(const Token& token, Place place) {
  return constant(token.type == Type::string ? Value(token.string) : token.scalar, place);
}

/// An expression and the height of its tree, which bounds all recursion over it.
struct Subtree {
  Expr expr;
  std::size_t height = 1;
};

/// Goes on after a mistake in a name or a type, and stops at the first in the syntax.
class Parser {
 public:
  Parser(const Text& text, Vocabulary& vocabulary, const Scope& scope, LoadReport& report)
      : text_(text), lexer_(text.str()), names_(vocabulary, scope, report), report_(report) {
    advance();
  }

  Expr whole_expression() {
    Subtree tree = expression();
    if (token_.kind != TokenKind::end) unexpected("an operator");
    return stopped_ ? mistake(text_.place()) : std::move(tree.expr);
  }

  void script(ActionList& actions) {
    while (token_.kind != TokenKind::end) {
      if (accept(";")) continue;
      statement(actions);
      if (token_.kind != TokenKind::end && !token_.is(";") && !token_.starts_line)
        unexpected("';'");
    }
  }

 private:
  Word here() const { return {token_.text, text_.place_at(token_.offset)}; }

  Word advance() {
    const Word passed = here();
    if (!stopped_) token_ = lexer_.next();
    if (token_.type == Type::string && token_.string.size() > limits::string_bytes)
      report_.exceeded(here().place, limits::string_bytes, "bytes in a string");
    if (!report_.spend(passed.place)) stop();
    return passed;
  }

  bool accept(std::string_view symbol) {
    const bool found = token_.is(symbol);
    if (found) advance();
    return found;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) unexpected(quote(symbol));
  }

  void stop() {
    stopped_ = true;
    token_ = {};
  }

  void unexpected(std::string_view wanted) {
    if (stopped_) return;
    const Place place = here().place;
    if (token_.kind == TokenKind::javascript)
      report_needs_ecmascript(place, quote(token_.text), report_);
    else if (token_.kind == TokenKind::invalid)
      report_.error(place, "syntax-error", token_.string);
    else
      report_.error(place, "syntax-error",
                    join("expected ", wanted, ", but found ",
                         token_.kind == TokenKind::end ? "the end" : quote(token_.text),
                         token_.is("=")   ? "; to compare, write '=='"
                         : token_.is(",") ? "; decimals are written with a point"
                                          : ""));
    stop();
  }

  void outside_subset(Place place, std::string_view what) {
    if (!stopped_) report_needs_ecmascript(place, what, report_);
    stop();
  }

  bool too_deep(std::size_t depth, Place place) {
    if (depth <= limits::expression_depth) return false;
    if (!stopped_) report_.exceeded(place, limits::expression_depth, "levels in an expression");
    stop();
    return true;
  }

  Subtree grown(Expr expr, std::size_t height) {
    if (too_deep(height, expr.place)) return {mistake(expr.place)};
    return {std::move(expr), height};
  }

  // Every recursion of the parser passes through here.
  Subtree nested(Subtree (Parser::*parse)()) {
    if (too_deep(depth_ + 1, here().place)) return {mistake(here().place)};
    ++depth_;
    Subtree tree = (this->*parse)();
    --depth_;
    return tree;
  }

  void statement(ActionList& actions) {
    if (token_.kind != TokenKind::name) return unexpected("a call or an assignment");
    report_.spend(here().place, parts_of_an_action);
    names_.vectors().begin_statement();
    const Word name = advance();
    if (token_.is("(")) {
      actions.push_back({Evaluate{presented(call(name).expr)}, name.place});
      if (token_.is("&&") || token_.is("||") || token_.is("?") || token_.is(","))
        outside_subset(here().place, join(quote(token_.text), " between statements"));
      return;
    }
    if (!token_.is("=") && !token_.is("+=") && !token_.is("-=") && !token_.is("*="))
      return unexpected("'(', '=', '+=', '-=' or '*='");
    const Word symbol = advance();
    Assign assign{names_.location(name), expression().expr};
    if (token_.is("=")) outside_subset(here().place, "a chain of assignments");
    if (stopped_) return;
    if (const Operator* compound = find_operator(symbol.text.substr(0, 1))) {
      const Place value_place = assign.value.place;
      assign.value =
          names_.vectors().binary(compound->op, symbol, assign.location, std::move(assign.value));
      assign.value.place = value_place;
    }
    require(assign.value, assign.location.type, join("the value of ", quote(name.text)), report_);
    append_assignment(names_.chart(), std::move(assign.location), std::move(assign.value),
                      name.place, actions);
  }

  Subtree expression() {
    Subtree last = binary(1);
    if (!token_.is("?")) return last;
    std::vector<Expr> operands;
    std::size_t height = 0;
    const auto add = [&](Subtree tree) {
      height = std::max(height, tree.height);
      operands.push_back(std::move(tree.expr));
    };
    add(std::move(last));
    while (accept("?")) {
      add(nested(&Parser::expression));
      expect(":");
      add(binary(1));
    }
    return grown(names_.vectors().choose(std::move(operands)), height + 1);
  }

  Subtree binary(int least_precedence) {
    Subtree left = unary();
    for (;;) {
      const Operator* found =
          token_.kind == TokenKind::symbol ? find_operator(token_.text) : nullptr;
      if (found == nullptr || found->precedence < least_precedence) return left;
      const Word symbol = advance();
      Subtree right = binary(found->precedence + 1);
      Expr expr =
          names_.vectors().binary(found->op, symbol, std::move(left.expr), std::move(right.expr));
      const bool extended = expr.op == found->op && expr.operands.size() > 2;
      left = grown(std::move(expr), std::max(left.height + (extended ? 0 : 1), right.height + 1));
    }
  }

  Subtree unary() {
    if (token_.is("+") || token_.is("/"))
      outside_subset(here().place, token_.is("+") ? "'+' before a value" : "a regular expression");
    if (!token_.is("!") && !token_.is("-")) return primary();
    const Op op = token_.is("!") ? Op::logical_not : Op::negate;
    const Word symbol = advance();
    Subtree operand = nested(&Parser::unary);
    return grown(names_.vectors().unary(op, symbol, std::move(operand.expr)), operand.height + 1);
  }

  Subtree primary() {
    Subtree tree{mistake(here().place)};
    if (token_.kind == TokenKind::literal) {
      tree.expr = literal_of(token_, here().place);
      advance();
    } else if (token_.kind == TokenKind::null) {
      tree.expr = constant(null_handle, advance().place);
      tree.expr.type = Type::handle;
    } else if (token_.kind == TokenKind::name) {
      const Word name = advance();
      if (token_.is("(")) return call(name);
      if (token_.kind != TokenKind::javascript || token_.starts_line) tree.expr = names_.read(name);
    } else if (accept("(")) {
      tree = nested(&Parser::expression);
      expect(")");
    } else {
      unexpected("a value");
    }
    return tree;
  }

  Subtree call(Word name) {
    expect("(");
    std::vector<Expr> arguments;
    std::size_t height = 0;
    while (!token_.is(")") && !stopped_) {
      Subtree argument = nested(&Parser::expression);
      height = std::max(height, argument.height);
      arguments.push_back(std::move(argument.expr));
      if (!accept(",")) break;
    }
    expect(")");
    if (stopped_) return {mistake(name.place)};
    return grown(names_.call(name, std::move(arguments)), height + 1);
  }

  const Text& text_;
  Lexer lexer_;
  Names names_;
  LoadReport& report_;
  Token token_;
  std::size_t depth_ = 0;
  bool stopped_ = false;
};

}  // namespace

Expr parse_expression(const Text& text, Vocabulary& vocabulary, const Scope& scope,
                      LoadReport& report) {
  return Parser(text, vocabulary, scope, report).whole_expression();
}

void parse_script(const Text& text, Vocabulary& vocabulary, const Scope& scope, LoadReport& report,
                  ActionList& actions) {
  Parser(text, vocabulary, scope, report).script(actions);
}

std::optional<Expr> parse_literal(const Text& text) {
  Lexer lexer(text.trimmed().text);
  Token token = lexer.next();
  if (token.is("-")) {
    token = lexer.next();
    if (!is_number(token.type)) return std::nullopt;
    token.scalar = negated(token.scalar);
  }
  if (token.kind != TokenKind::literal ||
      token.offset + token.text.size() != text.trimmed().text.size())
    return std::nullopt;
  return literal_of(token, text.place());
}

}  // namespace strata::detail::inline compiler::inline expr
