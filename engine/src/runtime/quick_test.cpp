#include "runtime/quick_test.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "runtime/program_data.hpp"

namespace strata::detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

std::optional<DecisionKind> kind_for(const Slot& slot) {
  if (slot.home == Home::block) return DecisionKind::block_f64;
  if (slot.home != Home::object) return std::nullopt;
  switch (slot.storage) {
    case Storage::boolean:
      return DecisionKind::member_bool;
    case Storage::i32:
      return DecisionKind::member_i32;
    case Storage::f32:
      return DecisionKind::member_f32;
    case Storage::f64:
      return DecisionKind::member_f64;
    default:
      return std::nullopt;
  }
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
  const Slot& slot = program.slots[variable.index];
  const std::optional<DecisionKind> kind = kind_for(slot);
  if (!kind || !test) return std::nullopt;
  test->kind = *kind;
  test->offset = slot.offset;
  if (kind == DecisionKind::member_bool && test->low == 0) test->negated = !test->negated;
  return kind == DecisionKind::member_i32 ? narrowed_to_i32(*test) : test;
}

std::optional<Test> quick_test(const ProgramData& program, const Expr& condition) {
  if (condition.op == Op::reached) {
    const Alarm& alarm = program.chart->alarms[condition.index];
    return Test{.kind = DecisionKind::alarm,
                .fires_on_time = &program.chart->transitions[alarm.transition].guard == &condition,
                .offset = program.layout.deadline(condition.index)};
  }
  if (condition.op == Op::variable)
    return variable_test(program, condition, range_for(Op::equal, 1, false));
  if (condition.operands.size() != 2) return std::nullopt;

  const bool mirrored = condition.operands[0].op == Op::constant;
  const Expr& variable = condition.operands[mirrored ? 1 : 0];
  const Expr& constant = condition.operands[mirrored ? 0 : 1];
  if (variable.op != Op::variable || constant.op != Op::constant || constant.type == Type::string)
    return std::nullopt;
  return variable_test(program, variable, range_for(condition.op, constant.number, mirrored));
}

}  // namespace

Test make_test(const ProgramData& program, const Question& question) {
  const Test general{.kind = DecisionKind::question};
  return question.condition == nullptr ? general
                                       : quick_test(program, *question.condition).value_or(general);
}

}  // namespace strata::detail
