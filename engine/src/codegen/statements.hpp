// Compiles lists of actions. Assignments, calls, <if> and alarms become instructions, and the
// machine performs the rest.
#pragma once

#include "codegen/assembler.hpp"
#include "program/program_data.hpp"

namespace strata::detail::inline codegen {

bool is_left_to_machine(const Action& action);
void write_actions(const ProgramData& program, const ActionList& actions, Assembler& out);

}  // namespace strata::detail::inline codegen
