#include "compiler/expr/vectors.hpp"

#include <algorithm>

#include "chart/walk.hpp"
#include "compiler/expr/typing.hpp"
#include "strata/limits.hpp"

namespace strata::detail::inline compiler::inline expr {
namespace {

std::vector<Expr> alone(Expr expr) {
  std::vector<Expr> list;
  list.push_back(std::move(expr));
  return list;
}

Expr keep(Expr number, Index slot) {
  Expr kept = leaf(Op::keep, number.type, number.place, slot);
  kept.operands = alone(std::move(number));
  return kept;
}

// Whether a later part may read an earlier one, which would have changed by then.
bool reads_earlier_part(const ChartData& chart, const Expr& location, const Expr& value) {
  bool reads = false;
  for (std::size_t axis = 1; axis < value.operands.size(); ++axis)
    for_each_expr(value.operands[axis], [&](const Expr& expr) {
      reads |= expr.op == Op::call;
      if (expr.op != Op::variable) return;
      for (const Expr& part : std::span(location.operands).first(axis))
        reads |= part.index == expr.index || part.index == chart.variables[expr.index].base;
    });
  return reads;
}

}  // namespace

// One that calls the game or rolls is worked out once, for x, and kept for the other axes.
std::vector<Expr> Vectors::for_each_axis(Expr number, std::size_t count) {
  std::size_t size = 0;
  bool varies = false;
  for_each_expr(number, [&](const Expr& expr) {
    ++size;
    varies |= expr.op == Op::call || expr.op == Op::random;
  });
  const Place place = number.place;
  if (!varies)
    return std::vector(count, report_.spend(place, size * count) ? number : mistake(place));
  if (scope_.is_initial_value)
    report_.error(place, "type-error",
                  "in an initial value, a call or a roll cannot stand for all parts of a vector; "
                  "give it a <data> of its own");
  if (kept_ == limits::kept_numbers)
    report_.exceeded(place, limits::kept_numbers,
                     "calls and rolls that scale or choose vectors in one expression");
  std::vector uses(count, leaf(Op::kept, number.type, place, kept_));
  uses.front() = keep(std::move(number), kept_++);
  return uses;
}

bool Vectors::require_vectors(Word name, Expr& first, Expr& second) {
  const Type type = is_vector(first) ? first.type : is_vector(second) ? second.type : Type::vec2;
  const std::string what = join("an operand of ", quote(name.text));
  if (!is_vector(first) && !is_vector(second) && first.op == Op::event_field &&
      first.type == Type::any)
    report_.error(first.place, "type-error",
                  "nothing tells whether this is a vec2 or a vec3; declare its event");
  require(first, type, what, report_);
  if (is_vector(first)) require(second, type, what, report_);
  return is_vector(first) && is_vector(second);
}

std::vector<Expr> Vectors::by_parts(Op op, Word symbol, std::vector<Expr> left,
                                    std::vector<Expr> right) {
  for (std::size_t axis = 0; axis < left.size(); ++axis)
    left[axis] = apply_binary(op, symbol, std::move(left[axis]), std::move(right[axis]), report_);
  return left;
}

Expr Vectors::scale(Op op, Word symbol, Expr vector, Expr factor) {
  require(factor, Type::real, "what scales a vector", report_);
  const std::size_t count = vector.operands.size();
  return vector_of(
      by_parts(op, symbol, std::move(vector.operands), for_each_axis(std::move(factor), count)),
      vector.place);
}

Expr Vectors::unary(Op op, Word symbol, Expr operand) {
  if (op != Op::negate || !is_vector(operand))
    return apply_unary(op, symbol, std::move(operand), report_);
  for (Expr& part : operand.operands) part = apply_unary(op, symbol, std::move(part), report_);
  return operand;
}

Expr Vectors::binary(Op op, Word symbol, Expr left, Expr right) {
  if (is_vector(left) && (op == Op::multiply || op == Op::divide))
    return scale(op, symbol, std::move(left), std::move(right));
  if (is_vector(right) && op == Op::multiply)
    return scale(op, symbol, std::move(right), std::move(left));
  const bool compares = op == Op::equal || op == Op::not_equal;
  const bool joins_text = left.type == Type::string || right.type == Type::string;
  if ((!is_vector(left) && !is_vector(right)) ||
      !(compares || op == Op::subtract || (op == Op::add && !joins_text)))
    return apply_binary(op, symbol, std::move(left), std::move(right), report_);

  if (!require_vectors(symbol, left, right)) return mistake(left.place);
  std::vector<Expr> parts =
      by_parts(op, symbol, std::move(left.operands), std::move(right.operands));
  if (!compares) return vector_of(std::move(parts), left.place);
  return chain(op == Op::equal ? Op::logical_and : Op::logical_or, Type::boolean, std::move(parts));
}

Expr Vectors::choose(std::vector<Expr> operands) {
  Expr choice = apply_choose(std::move(operands), report_);
  const std::size_t count = dimensions(choice.type);
  if (count == 0) return choice;
  std::vector parts(count, leaf(Op::choose, Type::real, choice.place));
  for (Expr& operand : choice.operands) {
    std::vector<Expr> pieces =
        is_vector(operand) ? std::move(operand.operands) : for_each_axis(std::move(operand), count);
    for (std::size_t axis = 0; axis < count; ++axis)
      parts[axis].operands.push_back(std::move(pieces[axis]));
  }
  return vector_of(std::move(parts), choice.place);
}

Expr Vectors::make(Word name, std::vector<Expr> parts) {
  for (Expr& part : parts) {
    require(part, Type::real, "a part of a vector", report_);
    if (part.op == Op::constant) part = constant(part.scalar.number(), part.place);
    if (part.type == Type::integer)
      part = apply_binary(Op::multiply, name, std::move(part), constant(1.0, name.place), report_);
  }
  return vector_of(std::move(parts), name.place);
}

Expr Vectors::length(Word name, Expr vector) {
  Expr unused = mistake(name.place);
  if (!require_vectors(name, vector, unused)) return mistake(name.place);
  return hypotenuse(name, std::move(vector.operands), report_);
}

Expr Vectors::distance(Word name, Expr from, Expr to) {
  if (!require_vectors(name, from, to)) return mistake(name.place);
  return length(name, binary(Op::subtract, name, std::move(from), std::move(to)));
}

Expr Vectors::dot(Word name, Expr left, Expr right) {
  if (!require_vectors(name, left, right)) return mistake(name.place);
  return chain(Op::add, Type::real,
               by_parts(Op::multiply, name, std::move(left.operands), std::move(right.operands)));
}

Expr hypotenuse(Word name, std::vector<Expr> sides, LoadReport& report) {
  for (Expr& side : sides) side = apply_math(Op::square, name, alone(std::move(side)), report);
  return apply_math(Op::sqrt, name, alone(chain(Op::add, Type::real, std::move(sides))), report);
}

void append_assignment(const ChartData& chart, Expr location, Expr value, Place place,
                       ActionList& actions) {
  if (!is_vector(location) || !is_vector(value))
    return actions.push_back({Assign{std::move(location), std::move(value)}, place});
  if (reads_earlier_part(chart, location, value)) {
    auto slot = static_cast<Index>(limits::kept_numbers);  // those below serve the expression
    for (Expr& part : value.operands) {
      actions.push_back({Evaluate{keep(std::move(part), slot)}, place});
      part = leaf(Op::kept, Type::real, place, slot++);
    }
  }
  for (std::size_t axis = 0; axis < value.operands.size(); ++axis)
    actions.push_back(
        {Assign{std::move(location.operands[axis]), std::move(value.operands[axis])}, place});
}

}  // namespace strata::detail::inline compiler::inline expr
