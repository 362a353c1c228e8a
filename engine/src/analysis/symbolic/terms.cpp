#include "analysis/symbolic/terms.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/assert.hpp"
#include "base/integers.hpp"
#include "base/text.hpp"
#include "chart/arithmetic.hpp"
#include "chart/types.hpp"

namespace strata::detail::analysis::inline symbolic {
namespace {

constexpr Index largest_term = 512;  // anything larger is unknown

bool is_number(Type type) { return type == Type::integer || type == Type::real; }

}  // namespace

Terms::Terms(const ChartData& chart) : chart_(chart) {
  make({.type = Type::boolean, .number = 0});
  make({.type = Type::boolean, .number = 1});
  make({.op = Op::random, .type = Type::any});
  intern("");
  STRATA_ASSERT(terms_.size() == unknown + 1);
}

Term Terms::make(TermData data) {
  const Hash kind =
      pack(static_cast<Index>(data.op) << 8 | static_cast<Index>(data.type), data.index);
  Hash hash = mix(mix(0, kind), pack(data.left, data.right));
  for (const double number : {data.number, data.low, data.high})
    hash = mix(hash, std::bit_cast<std::uint64_t>(number));
  if (const auto found = known_.find(hash); found != known_.end()) return found->second;

  for (const Term operand : {data.left, data.right}) {
    if (operand == no_index) continue;
    data.size += terms_[operand].size;
    data.subjects |= terms_[operand].subjects;
  }
  if (data.size > largest_term) return unknown;
  if (data.op == Op::less_equal || data.op == Op::equal)
    data.subjects = std::uint64_t{1} << mix(0, data.left) % 64;
  terms_.push_back(data);
  return known_[hash] = static_cast<Term>(terms_.size() - 1);
}

Term Terms::constant(Type type, double number) {
  type = held_as(type);
  if (type == Type::boolean) return number != 0 ? always : never;
  if (!std::isfinite(number)) return unknown;
  if (is_number(type)) type = std::floor(number) == number ? Type::integer : Type::real;
  return make({.type = type, .number = number + 0.0});  // the sum turns -0 into 0
}

Term Terms::input(Op op, Type type, Index index, Term arguments) {
  const Term term = make({.op = op, .type = held_as(type), .index = index, .left = arguments});
  return type == Type::boolean ? negation(test(Op::less_equal, term, 0)) : term;
}

Term Terms::input_within(Op op, Type type, Index index, double low, double high) {
  if (low == high) return constant(type, low);
  return make({.op = op, .type = held_as(type), .index = index, .low = low, .high = high});
}

Term Terms::call(const Expr& expr, Inputs& inputs) {
  Term arguments = no_index;
  for (const Expr& operand : expr.operands) {
    const Term argument = translate(operand, inputs);
    if (argument == unknown) return unknown;
    arguments = make({.op = Op::concat, .left = arguments, .right = argument});
  }
  return arguments == unknown ? unknown : input(Op::call, expr.type, expr.index, arguments);
}

Term Terms::negation(Term truth) {
  if (truth <= unknown) return truth == unknown ? unknown : always - truth;
  if (terms_[truth].op == Op::logical_not) return terms_[truth].left;
  return make({.op = Op::logical_not, .type = Type::boolean, .left = truth});
}

Term Terms::both(Term left, Term right) {
  if (left > right) std::swap(left, right);
  if (left <= always) return left == never ? never : right;
  if (left == right) return left;
  return make({.op = Op::logical_and, .type = Type::boolean, .left = left, .right = right});
}

Term Terms::arithmetic(Op op, Type type, Term left, Term right) {
  if (left == unknown || right == unknown) return unknown;
  const bool constant_right = right == no_index || is_constant(right);
  const double operand = right == no_index ? 0 : terms_[right].number;
  if (is_constant(left) && constant_right)
    return constant(type, apply(op, terms_[left].number, operand));
  const bool is_sum = op == Op::add || op == Op::subtract;
  if (constant_right && ((is_sum && operand == 0) || (op == Op::multiply && operand == 1)))
    return left;
  return make({.op = op, .type = type, .left = left, .right = right});
}

Term Terms::test(Op op, Term subject, double number) {
  if (subject == unknown) return unknown;
  if (is_constant(subject))
    return constant(Type::boolean, apply(op, terms_[subject].number, number));
  if (terms_[subject].type == Type::integer) {
    if (op == Op::equal && std::floor(number) != number) return never;
    number = std::floor(number);
  }
  if (const std::optional<Term> simpler = test_operands(op, terms_[subject], number))
    return *simpler;
  return make({.op = op, .type = Type::boolean, .left = subject, .number = number});
}

// The solver knows no arithmetic, so a test of x - 1 has to become one of x.
std::optional<Term> Terms::test_operands(Op op, TermData subject, double number) {
  const auto [left, right] = std::pair(subject.left, subject.right);
  if (op == Op::less_equal && (subject.op == Op::min || subject.op == Op::max)) {
    const Term first = test(op, left, number);
    const Term second = test(op, right, number);
    return subject.op == Op::min ? either(first, second) : both(first, second);
  }
  if (subject.op != Op::add && subject.op != Op::subtract) return std::nullopt;
  const bool is_whole = subject.type == Type::integer && !is_wide(number);
  if (is_whole && is_constant(right))
    return test(op, left, number + (subject.op == Op::add ? -1 : 1) * terms_[right].number);
  if (is_whole && subject.op == Op::add && is_constant(left))
    return test(op, right, number - terms_[left].number);
  const bool is_gap =
      subject.type == Type::real && left < right && !is_constant(left) && !is_constant(right);
  if (op != Op::less_equal || subject.op == Op::add || is_gap) return std::nullopt;
  if (number == 0) return at_most(left, right);
  if (number == (is_whole ? -1 : -std::numeric_limits<double>::denorm_min()))
    return negation(at_most(right, left));
  return std::nullopt;
}

// Two unknown numbers are compared by their difference, so that a < b contradicts b < a.
Term Terms::at_most(Term left, Term right) {
  if (!is_number(terms_[left].type) || !is_number(terms_[right].type)) return unknown;
  const auto at_least = [&](Term subject, double number) {
    const double below = std::nextafter(number, -std::numeric_limits<double>::infinity());
    return negation(test(Op::less_equal, subject, below));
  };
  if (left == right) return always;
  if (is_constant(right)) return test(Op::less_equal, left, terms_[right].number);
  if (is_constant(left)) return at_least(right, terms_[left].number);
  const Term gap =
      arithmetic(Op::subtract, Type::real, std::min(left, right), std::max(left, right));
  return left < right ? test(Op::less_equal, gap, 0) : at_least(gap, 0);
}

// A payload field that nothing gives a type takes that of whatever it is compared with.
Term Terms::typed_like(Term term, Term other) {
  const TermData data = terms_[term];
  const Type type = terms_[other].type;
  if (data.type != Type::any || !data.is_input()) return term;
  return input(data.op, is_number(type) ? Type::real : type, data.index);
}

Term Terms::equality(Term left, Term right) {
  const Type first = terms_[left].type;
  const Type second = terms_[right].type;
  if (first == Type::any || second == Type::any) return unknown;
  if (first != second && !(is_number(first) && is_number(second))) return never;
  if (first == Type::boolean)
    return either(both(left, right), both(negation(left), negation(right)));
  if (left == right) return always;
  if (is_constant(right)) return test(Op::equal, left, terms_[right].number);
  if (is_constant(left)) return test(Op::equal, right, terms_[left].number);
  return test(Op::equal,
              arithmetic(Op::subtract, Type::real, std::min(left, right), std::max(left, right)),
              0);
}

Term Terms::choice(const Expr& expr, Inputs& inputs) {
  STRATA_ASSERT(expr.operands.size() % 2 == 1);
  Term result = translate(expr.operands.back(), inputs);
  for (std::size_t end = expr.operands.size() - 1; end > 0; end -= 2) {
    const Term cond = translate(expr.operands[end - 2], inputs);
    const Term value = translate(expr.operands[end - 1], inputs);
    if (expr.type == Type::boolean)
      result = either(both(cond, value), both(negation(cond), result));
    else if (cond != never)
      result = cond == always ? value : unknown;
  }
  return result;
}

Term Terms::combine(Op op, Type type, Term left, Term right) {
  switch (op) {
    case Op::logical_and:
      return both(left, right);
    case Op::logical_or:
      return either(left, right);
    case Op::less:
      return negation(at_most(right, left));
    case Op::less_equal:
      return at_most(left, right);
    case Op::greater:
      return negation(at_most(left, right));
    case Op::greater_equal:
      return at_most(right, left);
    case Op::equal:
      return equality(typed_like(left, right), typed_like(right, left));
    case Op::not_equal:
      return negation(combine(Op::equal, type, left, right));
    case Op::concat:
      return unknown;
    default:
      return arithmetic(op, type, left, right);
  }
}

// An enum is an int here. Counting all that lies beyond its first or last value as that value tells
// the solver that there are no others.
std::optional<Term> Terms::is_end_of_enum(const Expr& comparison, Inputs& inputs) {
  for (std::size_t side = 0; side < 2 && comparison.operands.size() == 2; ++side) {
    const Expr& named = comparison.operands[side];
    const EnumInfo* const info =
        named.op == Op::enumerator ? chart_.enum_of(named.declared) : nullptr;
    if (info == nullptr || (named.index > 0 && named.index + 1 < info->values.size())) continue;
    const Term other = translate(comparison.operands[1 - side], inputs);
    const Term end = constant(Type::integer, named.index);
    return named.index == 0 ? at_most(other, end) : at_most(end, other);
  }
  return std::nullopt;
}

Term Terms::translate(const Expr& expr, Inputs& inputs) {
  if (expr.absent() || expr.op == Op::random || expr.op == Op::kept || expr.op == Op::present)
    return unknown;
  if (expr.op == Op::enumerator) return constant(Type::integer, expr.index);
  if (expr.op == Op::keep) return translate(expr.operands[0], inputs);
  if (expr.op == Op::constant) {
    const double number = expr.type >= Type::string ? intern(expr.text) : expr.scalar.number();
    return expr.type == Type::integer && is_wide(number) ? unknown : constant(expr.type, number);
  }
  if (expr.op == Op::call || expr.operands.empty()) return inputs.read(expr);
  if (expr.op == Op::choose) return choice(expr, inputs);
  if (expr.op == Op::equal || expr.op == Op::not_equal)
    if (const std::optional<Term> is_end = is_end_of_enum(expr, inputs))
      return expr.op == Op::equal ? *is_end : negation(*is_end);

  Term result = translate(expr.operands[0], inputs);
  if (expr.op == Op::logical_not) return negation(result);
  if (expr.op == Op::weigh)
    return combine(Op::greater, Type::boolean, result, constant(expr.operands[0].type, 0));
  if (expr.op == Op::negate || (expr.op >= Op::abs && expr.op != Op::min && expr.op != Op::max))
    return arithmetic(expr.op, expr.type, result, no_index);
  for (std::size_t index = 1; index < expr.operands.size(); ++index)
    result = combine(expr.op, expr.type, result, translate(expr.operands[index], inputs));
  return expr.op == Op::concat ? unknown : result;
}

Index Terms::intern(std::string_view text) {
  const auto [entry, added] = text_numbers_.try_emplace(std::string(text), texts_.size());
  if (added) texts_.emplace_back(text);
  return entry->second;
}

std::string Terms::text(double number) const {
  if (number >= 0 && number < static_cast<double>(texts_.size()))
    return texts_[static_cast<std::size_t>(number)];
  return join("other", to_string(std::abs(number)));
}

double Terms::evaluate(Term term, const Valuation& valuation) const {
  const TermData data = terms_[term];
  if (data.is_input()) return valuation(data);
  if (data.left == no_index) return data.number;
  const double left = evaluate(data.left, valuation);
  return apply(data.op, left,
               data.right == no_index ? data.number : evaluate(data.right, valuation));
}

}  // namespace strata::detail::analysis::inline symbolic
