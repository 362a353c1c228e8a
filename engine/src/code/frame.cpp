#include "code/frame.hpp"

namespace strata::detail::inline code {

Value Operands::read_value(const Operand& operand, Type type) const {
  const double number = read(operand);
  if (type == Type::real) return number;
  if (type == Type::boolean) return number != 0;
  if (!is_wide(number)) return {type, number};
  if (operand.is_register()) return frame.registers[operand.offset].number.value(type);
  if (operand.form == Form::block) return load_as<PackedNumber>(block, operand.offset).value(type);
  return with_type(operand.storage,
                   [&]<class M>(M /*zero*/) { return Value(load_as<M>(object, operand.offset)); });
}

}  // namespace strata::detail::inline code
