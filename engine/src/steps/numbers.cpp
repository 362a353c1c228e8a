#include "steps/numbers.hpp"

#include <cstring>
#include <limits>
#include <utility>

#include "chart/arithmetic.hpp"
#include "code/frame.hpp"
#include "code/variables.hpp"

namespace strata::detail::inline steps {
namespace {

constexpr Op any_op = Op::constant;  // the step reads `Instruction::op`
constexpr Form any_form = Form::other;

template <Form Known = any_form>
bool is_narrow(double number) {
  return Known == Form::i32 || Known == Form::constant || std::abs(number) < 0x1p53;
}

[[gnu::noinline]] const Decision* calculate_exactly(const Instruction* at, Frame& frame,
                                                    double last, void* object,
                                                    std::uint64_t* block) {
  const Operands operands{at, frame, last, object, block};
  const Value a = operands.read_value(at->left, Type::integer);
  const Value b = operands.read_value(at->right, Type::integer);
  Value result = a;
  if (is_comparison(at->op)) {
    result = compare(at->op, a, b);
  } else if (at->op == Op::only_if) {
    result = a.truth() ? b : 0;
  } else if (at->op == Op::abs) {
    result = a.number() < 0 ? negated(a) : a;
  } else if (at->op != Op::copy) {
    result = apply_exactly(at->op, a, b)
                 .value_or(inexact_integer(apply(at->op, a.number(), b.number())));
  }
  frame.registers[at->target].number = PackedNumber(result);
  return at[1].step(at + 1, frame, result.number(), object, block);
}

template <Op Known, bool Exact>
struct Calculate {
  template <Form Left, Form Right>
  static const Decision* step(const Instruction* at, Frame& frame, double last, void* object,
                              std::uint64_t* block) {
    const Operands operands{at, frame, last, object, block};
    const double a = operands.read<Left>(at->left);
    const double b = operands.read<Right>(at->right);
    double result = apply(Known == any_op ? at->op : Known, a, b);
    if constexpr (Exact) {
      if (!(is_narrow<Left>(a) && is_narrow<Right>(b) && is_narrow(result))) [[unlikely]]
        return calculate_exactly(at, frame, last, object, block);
      if constexpr (Known != Op::add && Known != Op::subtract) result += 0.0;  // ints have no -0
    }
    PackedNumber& target = frame.registers[at->target].number;
    target.nearest = result;
    if constexpr (Known == any_op) target.bits = 0;  // Math.floor() may make a wide int
    return at[1].step(at + 1, frame, result, object, block);
  }
};

// Ints of 32 bits are compared as they are, so a processor learns sooner which way to go.
constexpr bool is_whole(Form form) { return form == Form::i32 || form == Form::constant; }

template <Form Known>
std::int32_t whole(const Operand& operand, const void* object) {
  return Known == Form::i32 ? load_as<std::int32_t>(object, operand.offset)
                            : static_cast<std::int32_t>(operand.offset);
}

template <Op Known>
struct BranchOn {
  template <Form Left, Form Right>
  static const Decision* step(const Instruction* at, Frame& frame, double last, void* object,
                              std::uint64_t* block) {
    const Operands operands{at, frame, last, object, block};
    bool holds = false;
    if constexpr (Known == Op::copy && Left == Form::boolean) {
      holds = load_as<bool>(object, at->left.offset);
    } else if constexpr (Known == Op::copy) {
      holds = operands.read<Left>(at->left) != 0;
    } else if constexpr (is_whole(Left) && is_whole(Right)) {
      holds = ordered(Known, whole<Left>(at->left, object), whole<Right>(at->right, object));
    } else {
      holds = ordered(Known, operands.read<Left>(at->left), operands.read<Right>(at->right));
    }
    return take_branch(holds, at, frame, object, block);
  }
};

template <class Steps>
Step by_forms(const Instruction& instruction) {
  constexpr auto forms = static_cast<std::size_t>(Form::boolean);
  static constexpr auto table = []<std::size_t... At>(std::index_sequence<At...>) {
    return std::array<Step, sizeof...(At)>{
        &Steps::template step<static_cast<Form>(At / forms), static_cast<Form>(At % forms)>...};
  }
  (std::make_index_sequence<forms * forms>());
  const auto left = static_cast<std::size_t>(instruction.left.form);
  const auto right = static_cast<std::size_t>(instruction.right.form);
  return left < forms && right < forms ? table[left * forms + right]
                                       : &Steps::template step<any_form, any_form>;
}

template <Op Known>
Step comparison_step(const Instruction& instruction) {
  const bool are_whole = is_whole(instruction.left.form) && is_whole(instruction.right.form);
  if (are_whole && !is_i32(instruction.constant))
    return BranchOn<Known>::template step<any_form, any_form>;
  return by_forms<BranchOn<Known>>(instruction);
}

template <class Steps>
Step by_left_form(const Instruction& instruction) {
  static constexpr auto table = []<std::size_t... At>(std::index_sequence<At...>) {
    return std::array<Step, sizeof...(At)>{
        &Steps::template step<static_cast<Form>(At), Form::constant>...};
  }
  (std::make_index_sequence<static_cast<std::size_t>(any_form) + 1>());
  return table[static_cast<std::size_t>(instruction.left.form)];
}

template <Op Known>
Step real_or_exact(const Instruction& instruction) {
  return instruction.exact ? by_forms<Calculate<Known, true>>(instruction)
                           : by_forms<Calculate<Known, false>>(instruction);
}

// It writes a wide int, or says why the number does not fit.
[[gnu::noinline]] const Decision* store_slowly(const Instruction* at, Frame& frame, double last,
                                               void* object, std::uint64_t* block) {
  store(frame.run, at->expr->index,
        Operands{at, frame, last, object, block}.read_value(at->left, Type::integer),
        at->expr->place);
  return go_on(at, frame, 0);
}

template <class M>
bool holds(double number) {
  constexpr auto lowest = static_cast<double>(std::numeric_limits<M>::min());
  constexpr auto highest = static_cast<double>(std::numeric_limits<M>::max());
  return number >= std::max(lowest, 1 - 0x1p53) && number <= std::min(highest, 0x1p53 - 1) &&
         static_cast<double>(static_cast<M>(number)) == number;
}

template <class M, Form Left>
const Decision* store_as(const Instruction* at, Frame& frame, double last, void* object,
                         std::uint64_t* block) {
  const double number = Operands{at, frame, last, object, block}.read<Left>(at->left);
  M stored{};
  if constexpr (std::is_floating_point_v<M>) {
    stored = as_stored<M>(number);
  } else if constexpr (std::is_integral_v<M>) {
    if (!holds<M>(number)) return store_slowly(at, frame, last, object, block);
    stored = static_cast<M>(number);
  } else {
    if (!holds<std::int64_t>(number)) return store_slowly(at, frame, last, object, block);
    stored.nearest = number;
  }
  void* const base = at->right.form == Form::block ? block : object;
  std::memcpy(static_cast<std::byte*>(base) + at->right.offset, &stored, sizeof stored);
  return at[1].step(at + 1, frame, 0, object, block);
}

}  // namespace

Step calculation_step(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::add:
      return real_or_exact<Op::add>(instruction);
    case Op::subtract:
      return real_or_exact<Op::subtract>(instruction);
    case Op::multiply:
      return real_or_exact<Op::multiply>(instruction);
    case Op::divide:
      return by_forms<Calculate<Op::divide, false>>(instruction);
    case Op::beside_f32:
      return by_forms<Calculate<Op::beside_f32, false>>(instruction);
    case Op::abs:
      return instruction.exact ? Calculate<any_op, true>::step<any_form, any_form>
                               : by_left_form<Calculate<Op::abs, false>>(instruction);
    case Op::square:
      return by_left_form<Calculate<Op::square, false>>(instruction);
    case Op::sqrt:
      return by_left_form<Calculate<Op::sqrt, false>>(instruction);
    default:
      return instruction.exact ? Calculate<any_op, true>::step<any_form, any_form>
                               : Calculate<any_op, false>::step<any_form, any_form>;
  }
}

Step branch_step(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::less:
      return comparison_step<Op::less>(instruction);
    case Op::less_equal:
      return comparison_step<Op::less_equal>(instruction);
    case Op::equal:
      return comparison_step<Op::equal>(instruction);
    case Op::not_equal:
      return comparison_step<Op::not_equal>(instruction);
    default:
      STRATA_ASSERT(instruction.op == Op::copy);
      return by_left_form<BranchOn<Op::copy>>(instruction);
  }
}

Step store_step(const Instruction& instruction) {
  const auto step_for = [&]<class M>(M /*zero*/) -> Step {
    return instruction.left.form == Form::last ? store_as<M, Form::last> : store_as<M, any_form>;
  };
  if (instruction.right.form == Form::block && instruction.type == Type::integer)
    return step_for(PackedNumber{});
  return with_type(instruction.right.storage, step_for);
}

}  // namespace strata::detail::inline steps
