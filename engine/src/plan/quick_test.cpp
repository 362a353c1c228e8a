#include "plan/quick_test.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "base/integers.hpp"

namespace strata::detail::inline plan {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

std::optional<Operand> operand_for(const VariableSlot& slot) {
  if (slot.storage == Storage::string || slot.home > Home::block) return std::nullopt;
  return Operand{slot.offset, slot.storage, slot.home == Home::block};
}

DecisionKind kind_for(Storage storage) {
  if (storage == Storage::boolean) return DecisionKind::member_bool;
  if (storage == Storage::i32) return DecisionKind::member_i32;
  return storage == Storage::f32 ? DecisionKind::member_f32 : DecisionKind::number;
}

// The values x for which `x op constant` holds, or `constant op x` if `mirrored`.
std::optional<Test> range_for(Op op, double constant, bool mirrored) {
  if (!std::isfinite(constant)) return std::nullopt;
  if (op == Op::equal || op == Op::not_equal)
    return Test{.negated = op == Op::not_equal, .low = constant, .high = constant};
  if (op < Op::less || op > Op::greater_equal) return std::nullopt;
  const bool upward = (op == Op::greater || op == Op::greater_equal) != mirrored;
  const bool strict = op == Op::less || op == Op::greater;
  const double bound = strict ? std::nextafter(constant, upward ? infinity : -infinity) : constant;
  return upward ? Test{.low = bound, .high = infinity} : Test{.low = -infinity, .high = bound};
}

std::optional<Test> narrowed_to_i32(Test test) {
  const double low =
      std::max<double>(std::ceil(test.low), std::numeric_limits<std::int32_t>::min());
  const double high =
      std::min<double>(std::floor(test.high), std::numeric_limits<std::int32_t>::max());
  if (low > high) return std::nullopt;
  test.first = static_cast<std::uint32_t>(static_cast<std::int32_t>(low));
  test.width = static_cast<std::uint32_t>(high - low);
  return test;
}

std::optional<Test> variable_test(const ProgramData& program, const Expr& variable,
                                  std::optional<Test> test) {
  const std::optional<Operand> operand = operand_for(program.slots[variable.index]);
  if (!operand || !test) return std::nullopt;
  test->kind = kind_for(operand->storage);
  test->left = *operand;
  if (test->kind == DecisionKind::member_bool && test->low == 0) {
    test->negated = !test->negated;
    test->low = test->high = 1;
  }
  return test->kind == DecisionKind::member_i32 ? narrowed_to_i32(*test) : test;
}

std::optional<Test> comparison_test(const ProgramData& program, const Expr& condition) {
  const std::optional<Operand> left = operand_for(program.slots[condition.operands[0].index]);
  const std::optional<Operand> right = operand_for(program.slots[condition.operands[1].index]);
  if (!left || !right || !is_comparison(condition.op)) return std::nullopt;
  const auto may_be_wide = [&](const Expr& variable) {
    return variable.type == Type::integer && program.slots[variable.index].storage >= Storage::i64;
  };
  if (may_be_wide(condition.operands[0]) && may_be_wide(condition.operands[1])) return std::nullopt;
  return Test{.kind = DecisionKind::two_numbers,
              .in_f32 = (left->storage == Storage::f32) != (right->storage == Storage::f32),
              .left = *left,
              .op = condition.op,
              .right = *right};
}

std::optional<Test> quick_test(const ProgramData& program, const Expr& condition) {
  if (condition.op == Op::reached)
    return Test{
        .kind = DecisionKind::alarm,
        .left = {program.layout.deadline(condition.index) * std::uint32_t{sizeof(std::uint64_t)},
                 Storage::i64, true}};
  if (condition.op == Op::variable)
    return variable_test(program, condition, range_for(Op::equal, 1, false));
  if (condition.operands.size() != 2) return std::nullopt;

  if (condition.operands[0].op == Op::variable && condition.operands[1].op == Op::variable)
    return comparison_test(program, condition);
  const bool mirrored = condition.operands[0].op == Op::constant;
  const Expr& variable = condition.operands[mirrored ? 1 : 0];
  const Expr& constant = condition.operands[mirrored ? 0 : 1];
  if (variable.op != Op::variable || constant.op != Op::constant || constant.type == Type::string)
    return std::nullopt;
  const double number = constant.scalar.number();
  if (variable.type == Type::integer && is_wide(number)) return std::nullopt;
  const bool in_f32 = program.slots[variable.index].storage == Storage::f32;
  return variable_test(program, variable,
                       range_for(condition.op, in_f32 ? to_f32(number) : number, mirrored));
}

struct Facts {
  const void* object;
  const std::uint64_t* block;
  std::int64_t now;
};

double number_at(const Operand& operand, const Facts& facts) {
  const void* const base = operand.in_block ? facts.block : facts.object;
  return load_number(static_cast<const std::byte*>(base) + operand.offset, operand.storage);
}

bool is_inside(const Test& test, const Facts& facts) {
  const std::uint32_t offset = test.left.offset;
  if (test.kind == DecisionKind::member_bool) return load_as<bool>(facts.object, offset);
  if (test.kind == DecisionKind::member_i32)
    return load_as<std::uint32_t>(facts.object, offset) - test.first <= test.width;
  if (test.kind == DecisionKind::alarm)
    return load_as<std::int64_t>(facts.block, offset) <= facts.now;
  const double left = number_at(test.left, facts);
  if (test.kind != DecisionKind::two_numbers) return left >= test.low && left <= test.high;
  const double right = number_at(test.right, facts);
  return test.in_f32 ? ordered(test.op, to_f32(left), to_f32(right))
                     : ordered(test.op, left, right);
}

}  // namespace

DecisionPath pass_quick_tests(DecisionPath path, const void* object, const std::uint64_t* block,
                              std::int64_t now) {
  while (path.is_at_quick_test()) {
    const Test& test = static_cast<const Fork*>(path.decision)->test;
    path.follow(static_cast<Answer>(is_inside(test, {object, block, now}) != test.negated));
  }
  return path;
}

Test make_test(const ProgramData& program, const Question& question) {
  const Test general{.kind = DecisionKind::question};
  return question.condition == nullptr ? general
                                       : quick_test(program, *question.condition).value_or(general);
}

}  // namespace strata::detail::inline plan
