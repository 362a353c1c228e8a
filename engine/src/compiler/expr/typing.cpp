#include "compiler/expr/typing.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/integers.hpp"
#include "chart/arithmetic.hpp"

namespace strata::detail::inline compiler::inline expr {
namespace {

bool takes_many(Op op) {
  return op == Op::logical_and || op == Op::logical_or || op == Op::add || op == Op::multiply ||
         op == Op::concat;
}

bool is_branch(const Expr& choice, std::size_t index) {
  return index % 2 == 1 || index + 1 == choice.operands.size();
}

bool is_open(const Expr& expr) { return expr.type == Type::any; }

// Whether an expression of type `any` can only come out as a number.
bool is_numeric(const Expr& expr) {
  if (!is_open(expr) || expr.operands.empty()) return is_number(expr.type);
  return (expr.op != Op::add && expr.op != Op::choose) ||
         std::any_of(expr.operands.begin(), expr.operands.end(), is_numeric);
}

// Gives an expression of type `any` the type that is wanted, as far as it can have it.
void settle(Expr& expr, Type wanted) {
  if (!is_open(expr)) return;
  if (dimensions(wanted) != 0 && (expr.op == Op::event_field || expr.op == Op::constant))
    return void(expr = vector_field(expr, wanted));
  if (dimensions(wanted) != 0) wanted = Type::real;
  if (!is_number(wanted) && is_numeric(expr)) wanted = Type::real;
  if (expr.op == Op::add && wanted == Type::string) expr.op = Op::concat;
  if (expr.op == Op::add && !is_number(wanted)) wanted = Type::real;
  expr.type = wanted;
  for (Expr& operand : expr.operands) settle(operand, wanted);
}

std::string_view advice(Type found, Type wanted) {
  if (found == Type::none) return "; give the function a 'returns'";
  if (found == Type::real && wanted == Type::integer)
    return "; use Math.floor(), or a float in place of the int";
  if (found == Type::string && is_enum(wanted)) return "; write it after the enum's name and a dot";
  if (wanted != Type::boolean || is_enum(found) || dimensions(found) != 0) return "";
  if (found == Type::handle) return "; compare it, as in x != null";
  return is_number(found) ? "; compare it, as in x != 0" : "; compare it, as in x != ''";
}

std::string operand_of(Word symbol) { return join("an operand of ", quote(symbol.text)); }

// The type of a sum or the like, so far, after one more operand.
Type widen(Type so_far, Expr& operand, Word symbol, LoadReport& report) {
  if (!is_open(operand) && !is_number(operand.type))
    require(operand, Type::real, operand_of(symbol), report);
  if (so_far == Type::real || operand.type == Type::real) return Type::real;
  return so_far == Type::any || is_open(operand) ? Type::any : Type::integer;
}

Type check_arithmetic(Op op, Word symbol, Expr& left, Expr& right, LoadReport& report) {
  const Type least = op == Op::divide ? Type::real : Type::integer;
  const Type type = widen(widen(least, left, symbol, report), right, symbol, report);
  if (type == Type::real) {
    settle(left, type);
    settle(right, type);
  }
  return type;
}

void check_comparison(Op op, Word symbol, Expr& left, Expr& right, LoadReport& report) {
  const bool orders = op != Op::equal && op != Op::not_equal;
  const bool of_strings = left.type == Type::string || right.type == Type::string;
  const Type wanted = !orders ? Type::any : of_strings ? Type::string : Type::real;
  if (stands_for_int(left.type)) settle(right, left.type);
  if (stands_for_int(right.type)) settle(left, right.type);
  for (Expr* side : {&left, &right}) {
    settle(*side, wanted);
    const bool has_order = side->type != Type::boolean && side->type <= Type::any;
    require(*side, has_order ? Type::any : wanted, operand_of(symbol), report);
  }
  if (!is_open(left) && !is_open(right) && common_type(left.type, right.type) == Type::any)
    report.error(
        symbol.place, "type-error",
        join("cannot compare ", report.a_type(left.type), " with ", report.a_type(right.type)));
}

}  // namespace

Expr leaf(Op op, Type type, Place place, Index index) {
  return {.op = op, .type = type, .index = index, .place = place};
}

Expr constant(Value value, Place place) {
  return {.type = value.type(),
          .scalar = value.is_text() ? Value() : value,
          .text = std::string(value.text()),
          .place = place};
}

Expr mistake(Place place) { return leaf(Op::constant, Type::any, place); }

Expr chain(Op op, Type type, std::vector<Expr> operands) {
  if (operands.empty()) return {};
  if (operands.size() == 1) return std::move(operands.front());
  Expr expr = leaf(op, type, operands.front().place);
  expr.operands = std::move(operands);
  return expr;
}

Expr vector_of(std::vector<Expr> parts, Place place) {
  Expr expr = leaf(Op::vector, vector_type(parts.size()), place);
  expr.operands = std::move(parts);
  return expr;
}

Expr vector_field(const Expr& field, Type type) {
  std::vector<Expr> parts(dimensions(type), leaf(field.op, Type::real, field.place));
  for (std::size_t axis = 0; axis < parts.size(); ++axis)
    parts[axis].text = part_name(field.text, axis);
  return vector_of(std::move(parts), field.place);
}

Expr presented(Expr expr) {
  if (expr.type <= Type::any) return expr;
  if (expr.op != Op::vector) {
    Expr shown = leaf(Op::present, expr.type, expr.place);
    shown.operands.push_back(std::move(expr));
    return shown;
  }
  std::vector<Expr> pieces;
  for (Expr& part : expr.operands) {
    pieces.push_back(constant(pieces.empty() ? join(type_name(expr.type), "(") : ", ", expr.place));
    pieces.push_back(std::move(part));
  }
  pieces.push_back(constant(")", expr.place));
  return chain(Op::concat, Type::string, std::move(pieces));
}

// The walks over a chart hand out const references, though the compiler still owns it.
void lower_type(const Expr& expr) {
  if (!stands_for_int(expr.type) || expr.op == Op::present) return;
  Expr& own = const_cast<Expr&>(expr);
  own.declared = std::exchange(own.type, Type::integer);
}

bool is_number(Type type) { return type == Type::integer || type == Type::real; }

Type common_type(Type a, Type b) {
  if (a == b) return a;
  return is_number(a) && is_number(b) ? Type::real : Type::any;
}

void require(Expr& expr, Type wanted, std::string_view what, LoadReport& report) {
  settle(expr, wanted);
  if (expr.type != Type::none && fits(expr.type, wanted)) return;
  report.error(expr.place, "type-error",
               join(what, " must be ", wanted == Type::real ? "a number" : report.a_type(wanted),
                    expr.type == Type::none ? ", but this gives " : ", not ",
                    report.a_type(expr.type), advice(expr.type, wanted)));
  expr = mistake(expr.place);
}

Expr apply_unary(Op op, Word symbol, Expr operand, LoadReport& report) {
  if (op == Op::logical_not) require(operand, Type::boolean, operand_of(symbol), report);
  Expr expr = leaf(op, Type::boolean, symbol.place);
  if (op == Op::negate) {
    expr.type = widen(Type::integer, operand, symbol, report);
    if (operand.op == Op::constant) return constant(negated(operand.scalar), symbol.place);
  }
  expr.operands.push_back(std::move(operand));
  return expr;
}

Expr apply_binary(Op op, Word symbol, Expr left, Expr right, LoadReport& report) {
  Type type = Type::boolean;
  if (op == Op::add && (left.type == Type::string || right.type == Type::string)) op = Op::concat;
  if (op == Op::logical_and || op == Op::logical_or || op == Op::concat) {
    for (Expr* side : {&left, &right})
      require(*side, op == Op::concat ? Type::any : Type::boolean, operand_of(symbol), report);
    if (op == Op::concat) {
      type = Type::string;
      for (Expr* side : {&left, &right}) *side = presented(std::move(*side));
    }
  } else if (op >= Op::less && op <= Op::not_equal) {
    check_comparison(op, symbol, left, right, report);
  } else {
    type = check_arithmetic(op, symbol, left, right, report);
  }

  Expr expr = leaf(op, type, left.place);
  if (left.op == op && takes_many(op))
    expr.operands = std::move(left.operands);
  else
    expr.operands.push_back(std::move(left));
  expr.operands.push_back(std::move(right));
  return expr;
}

Expr apply_math(Op op, Word symbol, std::vector<Expr> operands, LoadReport& report) {
  const bool keeps_type = op == Op::abs || op == Op::min || op == Op::max;
  Type type = keeps_type ? Type::integer : Type::real;
  for (Expr& operand : operands) type = widen(type, operand, symbol, report);
  if (type == Type::real)
    for (Expr& operand : operands) settle(operand, type);
  if (op == Op::min || op == Op::max) {
    Expr expr = chain(op, type, std::move(operands));
    expr.place = symbol.place;
    return expr;
  }
  Expr expr = leaf(op, is_rounding(op) || op == Op::sign ? Type::integer : type, symbol.place);
  expr.operands = std::move(operands);
  return expr;
}

Expr apply_choose(std::vector<Expr> operands, LoadReport& report) {
  STRATA_ASSERT(operands.size() >= 3 && operands.size() % 2 == 1);
  Expr choice = chain(Op::choose, Type::any, std::move(operands));
  bool some_open = false;
  for (std::size_t index = 0; index < choice.operands.size(); ++index) {
    Expr& operand = choice.operands[index];
    if (!is_branch(choice, index))
      require(operand, Type::boolean, "a condition", report);
    else if (is_open(operand))
      some_open = true;
    else if (operand.type != Type::none && (is_open(choice) || fits(choice.type, operand.type)))
      choice.type = operand.type;
  }
  // An undeclared field beside an int may yet be wanted as an int or as a float.
  const bool stays_open = some_open && (is_open(choice) || choice.type == Type::integer);
  for (std::size_t index = 0; index < choice.operands.size(); ++index)
    if (is_branch(choice, index) && !(stays_open && is_open(choice.operands[index])))
      require(choice.operands[index], choice.type, "like the other branch, this one", report);
  if (stays_open) choice.type = Type::any;
  return choice;
}

}  // namespace strata::detail::inline compiler::inline expr
