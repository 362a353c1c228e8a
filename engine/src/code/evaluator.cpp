#include "code/evaluator.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/random.hpp"
#include "base/text.hpp"
#include "chart/arithmetic.hpp"
#include "code/script_host.hpp"
#include "code/variables.hpp"
#include "plan/quick_test.hpp"
#include "run/activity.hpp"
#include "run/explanation.hpp"

namespace strata::detail::inline code {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

Value noted(Run& run, const Expr& expr, Value value) {
  if (run.explaining && !run.aborted()) [[unlikely]]
    note_reading(run, expr, value);
  return value;
}

// A function may change a string while the expression still holds it, so it is copied.
[[gnu::noinline]] Value read_variable(Run& run, const Expr& expr) {
  if (run.halted()) return {};
  const Value value = load(*run.instance, run.object, expr.index);
  if (!value.is_text()) return noted(run, expr, value);
  if (!count_text(run, value.text(), expr.place)) return {};
  return noted(run, expr, run.keep(value.text()));
}

[[gnu::always_inline]] inline double read_number(Run& run, const Expr& expr) {
  const VariableSlot& slot = run.program().slots[expr.index];
  if (run.halted() || run.explaining || slot.home > Home::block) [[unlikely]]
    return read_variable(run, expr).number();
  const void* const base = slot.home == Home::block ? run.instance->block : run.object;
  return load_number(static_cast<const std::byte*>(base) + slot.offset, slot.storage);
}

// Most operands are leaves, which need no call.
[[gnu::always_inline]] inline double operand_number(Run& run, const Expr& expr) {
  if (expr.op == Op::constant) return expr.scalar.number();
  return expr.op == Op::variable ? read_number(run, expr) : evaluate_number(run, expr);
}

[[gnu::always_inline]] inline Value operand_integer(Run& run, const Expr& expr) {
  if (expr.op == Op::constant) return expr.scalar;
  if (expr.op != Op::variable || run.explaining) return evaluate(run, expr);
  const double number = read_number(run, expr);
  return is_wide(number) ? read_variable(run, expr) : Value(static_cast<std::int64_t>(number));
}

std::string_view event_name(const Run& run) {
  if (const Message* message = current_message(run)) return message->name(run.chart());
  return run.event().name();
}

[[gnu::noinline]] void fail_to_read(Run& run, const Expr& expr, Value value) {
  const std::string what = expr.op == Op::event_field ? join("field '", expr.text, "'") : "content";
  const std::string event = join("event '", event_name(run), "'");
  if (event_name(run).empty()) {
    fail(run, expr.place, join("there is no event to read ", what, " from"));
  } else if (value.type() == Type::none) {
    fail(run, expr.place, join(event, " came without ", what));
  } else {
    fail(run, expr.place,
         join(what, " of ", event, " is ", a_type(value.type()), ", not ", a_type(expr.type)));
  }
}

[[gnu::noinline]] Value read_payload(Run& run, const Expr& expr) {
  const Message* const message = current_message(run);
  const bool is_field = expr.op == Op::event_field;
  const Value value = message == nullptr ? Value()
                      : is_field         ? message->find(PartKind::field, expr.text)
                                         : message->find(PartKind::content);
  if (value.type() != Type::none && fits(value.type(), expr.type)) return noted(run, expr, value);
  if (expr.type == Type::integer && value.is_number() &&
      std::floor(value.number()) == value.number())
    return noted(run, expr, Value(Type::integer, value.number()));
  fail_to_read(run, expr, value);
  return {};
}

[[gnu::noinline]] double field_number(Run& run, const Expr& expr) {
  if (const Message* const message = current_message(run); message != nullptr && !run.explaining) {
    const Value value = message->find(PartKind::field, expr.text);
    if (value.type() == expr.type) return value.number();
  }
  return read_payload(run, expr).number();
}

Value call_using(Run& run, const Expr& expr, std::span<Value> arguments) {
  for (std::size_t at = 0; at < arguments.size(); ++at)
    arguments[at] = evaluate(run, expr.operands[at]);
  const Value result = call_function(run, expr.index, arguments, expr.place);
  if (run.explaining && !run.aborted()) [[unlikely]]
    note_reading(run, expr, result, arguments);
  return result;
}

[[gnu::noinline]] Value call_with_many(Run& run, const Expr& expr) {
  StackArena arena(run.program().memory);
  std::pmr::vector<Value> arguments(expr.operands.size(), arena.get());
  return call_using(run, expr, arguments);
}

[[gnu::noinline]] Value call(Run& run, const Expr& expr) {
  if (expr.operands.empty()) return call_using(run, expr, {});
  if (expr.operands.size() > 2) return call_with_many(run, expr);
  std::array<Value, 2> few;
  return call_using(run, expr, std::span(few).first(expr.operands.size()));
}

[[gnu::noinline]] double call_for_number(Run& run, const Expr& expr) {
  const FunctionBinding* const binding = run.program().functions[expr.index];
  if (!expr.operands.empty() || binding == nullptr || !binding->parameters.empty() ||
      run.aborted() || run.explaining)
    return call(run, expr).number();
  return binding->call(binding->closure.get(), run.object, run, nullptr).number();
}

[[gnu::noinline]] Value concatenate(Run& run, const Expr& expr) {
  StackArena arena(&run.extras().memory);
  std::pmr::string text(arena.get());
  for (const Expr& operand : expr.operands) {
    NumberBuffer buffer;
    text += text_of(evaluate(run, operand), buffer);
    if (text.size() <= limits::string_bytes) continue;
    fail(run, expr.place,
         join("a string is longer than the limit of ", std::to_string(limits::string_bytes),
              " bytes"));
    return {};
  }
  return count_text(run, text, expr.place) ? run.keep(text) : Value();
}

const Expr& chosen(Run& run, const Expr& expr) {
  run.budget.spend(std::ssize(expr.operands));
  for (std::size_t at = 0; at + 1 < expr.operands.size(); at += 2)
    if (evaluate_number(run, expr.operands[at]) != 0) return expr.operands[at + 1];
  return expr.operands.back();
}

// Two ints that round to the same double differ in their low bits, if at all.
bool compare_numbers(Op op, Value left, Value right) {
  if (left.number() != right.number() || left.type() != right.type())
    return ordered(op, left.number(), right.number());
  return ordered(op, static_cast<std::uint64_t>(left.integer()),
                 static_cast<std::uint64_t>(right.integer()));
}

[[gnu::noinline]] bool compare_values(Run& run, const Expr& expr) {
  const Value left = evaluate(run, expr.operands[0]);
  const Value right = evaluate(run, expr.operands[1]);
  if (expr.op >= Op::equal) return (left == right) == (expr.op == Op::equal);
  return left.is_text() ? ordered(expr.op, left.text(), right.text())
                        : compare_numbers(expr.op, left, right);
}

// Whether an expression that gave `number` took it from a C++ float. An event does not record the
// C++ type of a field, so there any fraction that a float holds exactly counts.
bool is_from_f32(const ProgramData& program, const Expr& expr, double number) {
  if (expr.type != Type::real) return false;
  switch (expr.op) {
    case Op::variable:
      return program.slots[expr.index].storage == Storage::f32;
    case Op::call:
      return program.functions[expr.index] != nullptr && program.functions[expr.index]->returns_f32;
    case Op::event_field:
      return to_f32(number) == number && std::floor(number) != number;
    case Op::negate:
    case Op::abs:
    case Op::min:
    case Op::max:
    case Op::choose:
      return to_f32(number) == number &&
             std::any_of(expr.operands.begin(), expr.operands.end(), [&](const Expr& operand) {
               return is_from_f32(program, operand, number);
             });
    default:
      return false;
  }
}

// Beside a C++ float, a number is rounded as storing it there would, so `x = 0.8` makes `x == 0.8`.
[[gnu::always_inline]] inline bool compare(Run& run, const Expr& expr) {
  const Expr* const operands = expr.operands.data();
  if (operands[0].type >= Type::string || operands[1].type >= Type::string) [[unlikely]]
    return compare_values(run, expr);
  if (operands[0].type == Type::integer && operands[1].type == Type::integer) {
    const Value left = operand_integer(run, operands[0]);
    return compare_numbers(expr.op, left, operand_integer(run, operands[1]));
  }
  const double left = operand_number(run, operands[0]);
  const double right = operand_number(run, operands[1]);
  const bool same =
      to_f32(left) == to_f32(right) && (is_from_f32(run.program(), operands[0], left) ||
                                        is_from_f32(run.program(), operands[1], right));
  return ordered(expr.op, left, same ? left : right);
}

// Whether any operand is `wanted`; those after it are not evaluated.
bool any_operand(Run& run, const Expr& expr, bool wanted) {
  run.budget.spend(std::ssize(expr.operands));
  for (const Expr& operand : expr.operands)
    if ((evaluate_number(run, operand) != 0) == wanted) return true;
  return false;
}

// As in JavaScript, NaN spreads and -0 is less than 0.
double least(double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return not_a_number;
  return a < b || (a == b && std::signbit(a)) ? a : b;
}

// `a op b`, for the operators that take any number of operands.
[[gnu::always_inline]] inline double apply(Op op, double a, double b) {
  switch (op) {
    case Op::add:
      return a + b;
    case Op::subtract:
      return a - b;
    case Op::multiply:
      return a * b;
    case Op::divide:
      return a / b;
    case Op::remainder:
      return std::fmod(a, b);
    default:
      return op == Op::min ? least(a, b) : -least(-a, -b);
  }
}

[[gnu::noinline]] Value fold_integers(Run& run, const Expr& expr) {
  run.budget.spend(std::ssize(expr.operands));
  Value result = operand_integer(run, expr.operands[0]);
  for (const Expr& operand : std::span(expr.operands).subspan(1)) {
    const Value next = operand_integer(run, operand);
    const double rounded = apply(expr.op, result.number(), next.number());
    if (!is_wide(rounded) && !is_wide(result.number()) && !is_wide(next.number())) [[likely]]
      result = {Type::integer, rounded};
    else
      result = apply_exactly(expr.op, result, next).value_or(inexact_integer(rounded));
  }
  return result;
}

[[gnu::noinline]] double fold(Run& run, const Expr& expr) {
  if (expr.type == Type::integer) return fold_integers(run, expr).number();
  run.budget.spend(std::ssize(expr.operands));
  double result = operand_number(run, expr.operands[0]);
  for (const Expr& operand : std::span(expr.operands).subspan(1))
    result = apply(expr.op, result, operand_number(run, operand));
  return result;
}

bool is_folded(Op op) {
  return (op >= Op::add && op <= Op::remainder) || op == Op::min || op == Op::max;
}

// Of an int, these give an int without rounding it.
Value unary_integer(Run& run, const Expr& expr) {
  const Value value = operand_integer(run, expr.operands[0]);
  const bool negates = expr.op == Op::negate || (expr.op == Op::abs && value.number() < 0);
  return negates ? negated(value) : value;
}

double sign(double x) { return x > 0 ? 1 : x < 0 ? -1 : x; }
double from_truth(bool truth) { return static_cast<double>(truth); }

[[gnu::noinline]] bool check_arguments(Run& run, const FunctionBinding& function,
                                       std::span<const Value> arguments, Place place) {
  if (arguments.size() != function.parameters.size())
    fail(run, place,
         join("'", function.name, "' takes ", std::to_string(function.parameters.size()),
              " arguments"));
  for (std::size_t at = 0; at < arguments.size() && !run.failure; ++at) {
    const Storage storage = function.parameters[at];
    if (!is_storable(arguments[at], type_of(storage), storage))
      fail(run, place,
           join("argument ", std::to_string(at + 1), " of '", function.name, "' ",
                why_unstorable(arguments[at], type_of(storage))));
  }
  return !run.failure;
}

[[gnu::noinline]] double other_number(Run& run, const Expr& expr) {
  const auto operand = [&] { return operand_number(run, expr.operands[0]); };
  if (is_comparison(expr.op)) return from_truth(compare(run, expr));
  switch (expr.op) {
    case Op::variable:
      return read_number(run, expr);
    case Op::in:
      return noted(run, expr, is_active(*run.instance, expr.index)).number();
    case Op::elapsed:
      return noted(run, expr,
                   Duration::from_nanoseconds(time_in(*run.instance, expr.index)).seconds())
          .number();
    case Op::random:
      return noted(run, expr, next_random(*run.instance)).number();
    case Op::reached:
      return from_truth(static_cast<std::int64_t>(
                            run.instance->block[run.program().layout.deadline(expr.index)]) <=
                        run.instance->now);
    case Op::logical_not:
      return from_truth(operand() == 0);
    case Op::logical_and:
      return from_truth(!any_operand(run, expr, false));
    case Op::logical_or:
      return from_truth(any_operand(run, expr, true));
    case Op::choose:
      return evaluate_number(run, chosen(run, expr));
    case Op::negate:
      return -operand();
    case Op::abs:
      return std::abs(operand());
    case Op::floor:
      return std::floor(operand());
    case Op::sqrt:
      return std::sqrt(operand());
    case Op::sign:
      return sign(operand());
    default:
      return evaluate(run, expr).number();
  }
}

}  // namespace

// It only chooses, and leaves the work to a function that it jumps to, so it needs no frame.
double evaluate_number(Run& run, const Expr& expr) {
  switch (expr.op) {
    case Op::constant:
      return expr.scalar.number();
    case Op::call:
      return call_for_number(run, expr);
    case Op::event_field:
      return field_number(run, expr);
    default:
      return is_folded(expr.op) ? fold(run, expr) : other_number(run, expr);
  }
}

Value evaluate(Run& run, const Expr& expr) {
  switch (expr.op) {
    case Op::constant:
      return expr.type == Type::string ? Value(expr.text) : expr.scalar;
    case Op::variable:
      return read_variable(run, expr);
    case Op::event_name:
      return noted(run, expr, event_name(run));
    case Op::event_field:
    case Op::event_data:
      return read_payload(run, expr);
    case Op::call:
      return call(run, expr);
    case Op::choose:
      return evaluate(run, chosen(run, expr));
    case Op::concat:
      return concatenate(run, expr);
    case Op::script_value:
    case Op::script_program:
    case Op::script_location:
    case Op::script_content:
      return run.aborted() ? Value()
                           : run.extras().script->evaluate(ScriptHost(run, expr.place), expr);
    case Op::negate:
    case Op::abs:
    case Op::floor:
      if (expr.operands[0].type == Type::integer) return unary_integer(run, expr);
      break;
    default:
      if (expr.type == Type::integer && is_folded(expr.op)) return fold_integers(run, expr);
  }
  return {expr.type, evaluate_number(run, expr)};
}

Answer evaluate_condition(Run& run, const Expr& condition) {
  const std::uint32_t texts_used = run.texts_used;
  const bool holds =
      is_comparison(condition.op) ? compare(run, condition) : evaluate_number(run, condition) != 0;
  if (!run.explaining) run.texts_used = texts_used;
  if (!run.aborted()) return static_cast<Answer>(holds);
  raise_failure(run);
  return Answer::failed;
}

Value call_function(Run& run, Index function, std::span<const Value> arguments, Place place) {
  if (run.aborted()) return {};
  const FunctionBinding* const binding = run.program().functions[function];
  if (binding == nullptr) {
    const Value result = run.program().linkage->bindings.any_function(
        run.object, run.chart().functions[function], arguments);
    return result.is_text() ? run.keep(result.text()) : result;
  }
  if (!(arguments.empty() && binding->parameters.empty()) &&
      !check_arguments(run, *binding, arguments, place))
    return {};
  return binding->call(binding->closure.get(), run.object, run, arguments.data());
}

double next_random(Instance& instance) {
  const Index word = instance.program->layout.random;
  return word == no_index ? 0 : roll(instance.block[word]);
}

}  // namespace strata::detail::inline code
