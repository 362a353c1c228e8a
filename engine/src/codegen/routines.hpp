// Compiles whole routines: all that a chart has when it is linked, or one that is made up later.
#pragma once

#include <vector>

#include "program/program_data.hpp"

namespace strata::detail::inline codegen {

/// The program's variables, functions and hooks must have been linked.
CodeBook compile_chart(const ProgramData& program);

/// The code points into what it was compiled from.
std::vector<Instruction> compile_value(const ProgramData& program, const Expr& expr);
std::vector<Instruction> compile_actions(const ProgramData& program, const ActionList& actions);

}  // namespace strata::detail::inline codegen
