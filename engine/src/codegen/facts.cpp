#include "codegen/facts.hpp"

#include <algorithm>

#include "base/integers.hpp"
#include "program/storage.hpp"

namespace strata::detail::inline codegen {
namespace {

bool is_sure_to_suit(const ProgramData& program, const Expr& argument, Storage parameter) {
  const Type wanted = type_of(parameter);
  if (wanted == Type::handle) return true;
  if (argument.op == Op::enumerator)
    return is_storable(number_of(program, argument), wanted, parameter);
  if (argument.op == Op::constant && argument.type != Type::string)
    return is_storable(argument.scalar, wanted, parameter);
  if (argument.op == Op::variable && wanted == Type::integer)
    return program.slots[argument.index].storage == parameter;
  // A stand-in may give any type, and an int that is worked out may be of any size.
  return argument.op != Op::call && argument.op != Op::choose && wanted != Type::integer &&
         fits(argument.type, wanted);
}

}  // namespace

std::optional<Operand> home_of(const VariableSlot& slot) {
  if (slot.home > Home::block || !is_numeric(slot.type)) return std::nullopt;
  const Form form = slot.home == Home::block           ? Form::block
                    : slot.storage == Storage::f32     ? Form::f32
                    : slot.storage == Storage::i32     ? Form::i32
                    : slot.storage == Storage::boolean ? Form::boolean
                                                       : Form::other;
  return Operand{form, slot.storage, slot.offset};
}

bool is_pure(const ProgramData& program, const Expr& expr) {
  if (!is_numeric(expr.type) || expr.is_script()) return false;
  if (expr.op == Op::variable) return home_of(program.slots[expr.index]).has_value();
  if (expr.op < Op::logical_not)
    return expr.op <= Op::enumerator || expr.op == Op::in || expr.op == Op::elapsed;
  return std::all_of(expr.operands.begin(), expr.operands.end(),
                     [&](const Expr& operand) { return is_pure(program, operand); });
}

bool has_call(const Expr& expr) {
  return expr.op == Op::call || std::any_of(expr.operands.begin(), expr.operands.end(), has_call);
}

bool may_be_wide(const ProgramData& program, const Expr& expr) {
  if (expr.type != Type::integer || is_enum(expr.declared)) return false;
  if (expr.op == Op::constant) return is_wide(expr.scalar.number());
  return expr.op != Op::variable || program.slots[expr.index].storage >= Storage::i64;
}

bool may_keep_text(const ProgramData& program, const Expr& expr) {
  if (expr.op == Op::constant) return false;
  if (expr.type >= Type::string || expr.is_script()) return true;
  if (expr.op == Op::call && (program.functions[expr.index] == nullptr ||
                              program.functions[expr.index]->result == Type::string))
    return true;
  return std::any_of(expr.operands.begin(), expr.operands.end(),
                     [&](const Expr& operand) { return may_keep_text(program, operand); });
}

std::size_t registers_for(const Expr& expr) {
  std::size_t deepest = 0;
  for (const Expr& operand : expr.operands) deepest = std::max(deepest, registers_for(operand));
  const bool holds_all = expr.op == Op::call || expr.op == Op::concat;
  return deepest + (holds_all ? expr.operands.size() + 2 : 3);
}

const FunctionBinding* checked_callee(const ProgramData& program, const Expr& call) {
  const FunctionBinding* const binding = program.functions[call.index];
  const auto suits = [&](const Expr& argument, Storage parameter) {
    return is_sure_to_suit(program, argument, parameter);
  };
  return binding != nullptr &&
                 std::equal(call.operands.begin(), call.operands.end(), binding->parameters.begin(),
                            binding->parameters.end(), suits)
             ? binding
             : nullptr;
}

FromF32 comes_from_f32(const ProgramData& program, const Expr& expr) {
  if (expr.type != Type::real) return FromF32::no;
  const auto always_if = [](bool is_f32) { return is_f32 ? FromF32::always : FromF32::no; };
  switch (expr.op) {
    case Op::variable:
      return always_if(program.slots[expr.index].storage == Storage::f32);
    case Op::call:
      return always_if(program.functions[expr.index] != nullptr &&
                       program.functions[expr.index]->returns_f32);
    case Op::event_field:
      return FromF32::if_fraction;
    case Op::negate:
    case Op::abs:
      return comes_from_f32(program, expr.operands[0]);
    case Op::min:
    case Op::max:
    case Op::choose: {
      FromF32 most = FromF32::no;
      for (const Expr& operand : expr.operands)
        most = std::max(most, comes_from_f32(program, operand));
      return std::min(most, FromF32::perhaps);
    }
    default:
      return FromF32::no;
  }
}

}  // namespace strata::detail::inline codegen
