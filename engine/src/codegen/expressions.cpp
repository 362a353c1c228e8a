#include "codegen/expressions.hpp"

#include <algorithm>

#include "chart/arithmetic.hpp"
#include "code/frame.hpp"
#include "codegen/facts.hpp"
#include "steps/control.hpp"
#include "steps/numbers.hpp"
#include "steps/values.hpp"

namespace strata::detail::inline codegen {
namespace {

Number constant_number(double number) {
  const std::int32_t whole = is_i32(number) ? static_cast<std::int32_t>(number) : 0;
  return {{.offset = static_cast<std::uint32_t>(whole)}, number};
}

bool compares_values(const Expr& expr) {
  return is_comparison(expr.op) &&
         !(is_numeric(expr.operands[0].type) && is_numeric(expr.operands[1].type));
}

bool is_reading(const Expr& expr) { return expr.op >= Op::variable && expr.op <= Op::call; }

}  // namespace

bool ExpressionWriter::prepare(const Expr& expr) {
  const auto registers = static_cast<Index>(registers_for(expr));
  if (registers <= Frame::own_registers) return may_keep_text(program_, expr);
  out_.add({.step = grow_step, .target = registers});
  return true;
}

Number ExpressionWriter::release(Number kept) {
  return {out_.add_number({.step = release_step, .left = kept.operand, .constant = kept.constant})};
}

// An instruction holds one constant, so of two that differ the first goes to a register.
Instruction ExpressionWriter::with_operands(Operation operation, Index target) {
  auto& [op, left, right, exact] = operation;
  if (op != Op::copy && left.is_constant() && right.is_constant())
    left = {out_.add_number(with_operands({.left = left}, target), calculation_step)};
  return {.left = left.operand,
          .right = right.operand,
          .constant = left.is_constant() ? left.constant : right.constant,
          .target = target,
          .op = op,
          .exact = exact,
          .pure = true};
}

Number ExpressionWriter::calculate(Operation operation, Index target) {
  const auto& [op, left, right, exact] = operation;
  if (left.is_constant() && right.is_constant()) {
    const double result = apply(op, left.constant, right.constant);
    if (std::abs(result) < 0x1p53) return constant_number(exact ? result + 0.0 : result);
  }
  return {out_.add_number(with_operands(operation, target), calculation_step)};
}

void ExpressionWriter::branch(Operation operation, Index target) {
  if (operation.exact) operation = {.left = calculate(operation, target)};
  if (operation.op == Op::greater || operation.op == Op::greater_equal) {
    operation.op = mirrored(operation.op);
    std::swap(operation.left, operation.right);
  }
  Instruction instruction = with_operands(operation, target);
  instruction.is_branch = true;
  out_.add(instruction, branch_step);
}

Number ExpressionWriter::to_register(Number number, const Expr& expr, Index target) {
  if (number.operand.is_register() && number.operand.offset == target) return number;
  return {
      out_.add_number(with_operands({.left = number, .exact = may_be_wide(program_, expr)}, target),
                      calculation_step)};
}

// Whether it comes as a Value, rather than from memory or from arithmetic.
bool ExpressionWriter::is_fetched(const Expr& expr) const {
  if (expr.op == Op::constant) return !is_numeric(expr.type) || may_be_wide(program_, expr);
  if (expr.op == Op::variable) return explains_ || !home_of(program_.slots[expr.index]);
  return is_reading(expr) || (expr.op >= Op::keep && expr.op <= Op::present) ||
         expr.op == Op::concat || expr.is_script() || compares_values(expr);
}

// Adds the code of its operands, and returns the instruction that is to follow.
Instruction ExpressionWriter::fetch(const Expr& expr, Index target) {
  for (Index at = 0; at < expr.operands.size(); ++at) value(expr.operands[at], target + 1 + at);
  Instruction instruction{.target = target,
                          .op = expr.op,
                          .type = expr.type,
                          .pure = expr.op == Op::in || expr.op == Op::elapsed,
                          .expr = &expr};
  if (expr.op == Op::call) instruction.subject = checked_callee(program_, expr);
  if (const auto name = program_.field_names.find(expr.text);
      expr.op == Op::event_field && name != program_.field_names.end() &&
      (expr.declared == Type::none ||
       program_.chart->declares_events))  // or nothing has checked it
    instruction.subject = name->data();
  return instruction;
}

// A variable is read by the instruction that uses it, so it is copied if a call comes between.
Number ExpressionWriter::fold(const Expr& expr, Index target) {
  const auto term = [&](const Expr& operand, Index at) {
    // An int has no -0, but a float that is worked out from `-zero` sees one.
    return expr.type == Type::real && operand.op == Op::negate
               ? calculate({Op::negate, number(operand.operands[0], at)}, at)
               : number(operand, at);
  };
  Number result = term(expr.operands[0], target);
  for (const Expr& operand : std::span(expr.operands).subspan(1)) {
    if (result.operand.form > Form::constant && has_call(operand))
      result = to_register(result, expr.operands[0], target);
    result =
        calculate({expr.op, result, term(operand, target + 1), expr.type == Type::integer}, target);
  }
  return result;
}

Number ExpressionWriter::unary(const Expr& expr, Index target) {
  const Number operand = number(expr.operands[0], target);
  if (expr.operands[0].type != Type::integer || expr.op >= Op::square)
    return calculate({expr.op, operand}, target);
  if (is_rounding(expr.op)) return operand;
  if (expr.op == Op::abs) return calculate({Op::abs, operand, operand, true}, target);
  return calculate({Op::subtract, constant_number(0), operand, true}, target);
}

// Beside a C++ float, a number is rounded as storing it there would, so `x = 0.8` makes `x == 0.8`.
Number ExpressionWriter::beside(Number source, const Expr& source_expr, Number other,
                                const Expr& other_expr, Index target) {
  const FromF32 from = comes_from_f32(program_, source_expr);
  const bool is_f32 = other.is_constant() ? to_f32(other.constant) == other.constant
                                          : comes_from_f32(program_, other_expr) == FromF32::always;
  if (from == FromF32::no || is_f32) return other;
  if (from == FromF32::always && other.is_constant())
    return constant_number(to_f32(other.constant));
  return calculate(
      {from == FromF32::if_fraction ? Op::beside_payload : Op::beside_f32, source, other}, target);
}

ExpressionWriter::Operation ExpressionWriter::comparison(const Expr& expr, Index target) {
  const Expr& first = expr.operands[0];
  const Expr& second = expr.operands[1];
  Number left = number(first, target);
  if (left.operand.form > Form::constant && has_call(second))
    left = to_register(left, first, target);
  Number right = number(second, target + 1);
  right = beside(left, first, right, second, target + 1);
  left = beside(right, second, left, first, target);
  return {expr.op, left, right, may_be_wide(program_, first) && may_be_wide(program_, second)};
}

void ExpressionWriter::branch_on(const Expr& condition, Index target) {
  if (is_comparison(condition.op) && !is_fetched(condition))
    return branch(comparison(condition, target), target);
  if (condition.op != Op::call || explains_ || checked_callee(program_, condition) == nullptr)
    return branch({.left = number(condition, target)}, target);
  Instruction call = fetch(condition, target);
  call.step = call_and_branch_step;
  call.is_branch = true;
  out_.add(call);
}

// `a ? b : c` without a jump, so that a crowd can work it out for all its members at once.
Number ExpressionWriter::select(const Expr& choice, Index target) {
  const bool exact = choice.type == Type::integer;
  const std::vector<Expr>& operands = choice.operands;
  Number result = number(operands.back(), target);
  for (std::size_t end = operands.size() - 1; end > 0; end -= 2) {
    const Number holds = number(operands[end - 2], target + 1);
    result = calculate(
        {Op::only_if, calculate({Op::logical_not, holds}, target + 2), result, exact}, target);
    const Number chosen =
        calculate({Op::only_if, holds, number(operands[end - 1], target + 2), exact}, target + 1);
    result = calculate({Op::add, result, chosen, exact}, target);
  }
  return result;
}

void ExpressionWriter::choose(const Expr& choice, bool as_value, Index target) {
  const auto give = [&](const Expr& branch) {
    if (as_value) return value(branch, target);
    to_register(number(branch, target), branch, target);
  };
  Label end;
  for (std::size_t at = 0; at + 1 < choice.operands.size(); at += 2) {
    Label otherwise;
    jump_if(choice.operands[at], false, otherwise, target);
    give(choice.operands[at + 1]);
    out_.jump_to(end);
    out_.place(otherwise);
  }
  give(choice.operands.back());
  out_.place(end);
}

Number ExpressionWriter::short_circuit(const Expr& condition, Index target) {
  Label otherwise;
  Label end;
  jump_if(condition, false, otherwise, target);
  const Number result = to_register(constant_number(1), condition, target);
  out_.jump_to(end);
  out_.place(otherwise);
  to_register(constant_number(0), condition, target);
  out_.place(end);
  return result;
}

Number ExpressionWriter::number(const Expr& expr, Index target) {
  if (is_fetched(expr)) {
    if (!explains_) return {out_.add_number(fetch(expr, target), number_step)};
    value(expr, target);
    return {out_.add_number({.step = unbox_step, .target = target})};
  }
  if (expr.op == Op::constant) return constant_number(expr.scalar.number());
  if (expr.op == Op::enumerator) return constant_number(number_of(program_, expr));
  if (expr.op == Op::variable) return {*home_of(program_.slots[expr.index])};
  if (is_comparison(expr.op)) return calculate(comparison(expr, target), target);
  if (expr.operands.size() == 1) return unary(expr, target);
  if (expr.op != Op::choose && !is_logical(expr.op)) return fold(expr, target);

  // These leave some operands alone, which shows only if those have effects.
  if (!explains_ && is_pure(program_, expr))
    return expr.op == Op::choose ? select(expr, target) : fold(expr, target);
  if (expr.op != Op::choose) return short_circuit(expr, target);
  choose(expr, false, target);
  return {{.form = Form::scratch, .offset = target}};
}

void ExpressionWriter::value(const Expr& expr, Index target) {
  if (expr.op == Op::choose) return choose(expr, true, target);
  if (is_fetched(expr)) {
    out_.add(fetch(expr, target), value_step);
    if (explains_ && is_reading(expr))
      out_.add({.step = note_step, .target = target, .expr = &expr});
    return;
  }
  const Number result = number(expr, target);
  out_.add({.step = box_step,
            .left = result.operand,
            .constant = result.constant,
            .target = target,
            .type = expr.type});
}

void ExpressionWriter::jump_if(const Expr& condition, bool outcome, Label& label, Index target) {
  if (condition.op == Op::logical_not)
    return jump_if(condition.operands[0], !outcome, label, target);
  if (!is_logical(condition.op)) {
    branch_on(condition, target);
    return out_.branch_to(label, outcome);
  }
  const bool decisive = condition.op == Op::logical_or;
  Label past;
  for (const Expr& operand : std::span(condition.operands).first(condition.operands.size() - 1))
    jump_if(operand, decisive, decisive == outcome ? label : past, target);
  jump_if(condition.operands.back(), outcome, label, target);
  out_.place(past);
}

// A script may give anything, such as `undefined` for a misspelt property.
Number ExpressionWriter::weight_of(const Expr& expr) {
  if (!expr.is_script()) return number(expr, 0);
  value(expr, 0);
  out_.add({.step = check_weight_step, .expr = &expr});
  return {out_.add_number({.step = unbox_step})};
}

void ExpressionWriter::question(const Expr& condition) {
  if (condition.op == Op::reached) {
    const bool repeats = program_.chart->repeats(condition.index);
    return out_.add({.step = repeats ? tick_step : reached_step,
                     .left = program_.layout.alarm_operand(condition.index),
                     .op = Op::reached,
                     .pure = !repeats,
                     .is_branch = true});
  }
  // What an observer is to be shown must outlast the question.
  const bool must_release = prepare(condition) && !explains_;
  if (condition.op == Op::weigh) {
    Number weight = weight_of(condition.operands[0]);
    if (must_release) weight = release(weight);
    out_.add({.step = weigh_step,
              .left = weight.operand,
              .constant = weight.constant,
              .is_branch = true});
  } else if (must_release) {
    branch({.left = release(number(condition, 0))}, 0);
  } else {
    branch_on(condition, 0);
  }
}

}  // namespace strata::detail::inline codegen
