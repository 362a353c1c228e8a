// What linking knows about an expression before it runs.
#pragma once

#include <optional>

#include "program/program_data.hpp"

namespace strata::detail::inline codegen {

inline bool is_numeric(Type type) { return type >= Type::boolean && type <= Type::real; }

inline std::int32_t number_of(const ProgramData& program, const Expr& enumerator) {
  return program.conversion(enumerator.declared).numbered->numbers[enumerator.index];
}

/// Where a variable is, if it is a number that an instruction can reach by itself.
std::optional<Operand> home_of(const VariableSlot& slot);

/// Whether it only reads numbers and computes, so that it can neither fail nor change anything.
bool is_pure(const ProgramData& program, const Expr& expr);
/// Whether it calls the game, which may change any variable.
bool has_call(const Expr& expr);
/// Whether it may give an int that a double rounds.
bool may_be_wide(const ProgramData& program, const Expr& expr);
/// Whether working it out may leave text in the machine's keeping.
bool may_keep_text(const ProgramData& program, const Expr& expr);
/// No fewer than its code uses.
std::size_t registers_for(const Expr& expr);
/// The function that a call runs, if its arguments are sure to suit it.
const FunctionBinding* checked_callee(const ProgramData& program, const Expr& call);

/// Whether a number comes from a C++ float. An event does not record the C++ type of a field, so
/// there any fraction that a float holds exactly counts.
enum class FromF32 : std::uint8_t { no, if_fraction, perhaps, always };
FromF32 comes_from_f32(const ProgramData& program, const Expr& expr);

}  // namespace strata::detail::inline codegen
