// The steps that get a value from elsewhere: a variable of any kind, the event, a function of the
// game, a script. These may fail.
#pragma once

#include "program/instruction.hpp"

namespace strata::detail::inline steps {

/// Works out `Instruction::expr`, whose operands are values in the registers after the target. The
/// target gets a value, or else a number.
Step value_step(const Instruction& instruction);
Step number_step(const Instruction& instruction);

/// Branches on the result of a call whose arguments are sure to suit it.
extern const Step call_and_branch_step;
/// Turns `left` into a value of the instruction's type, in the target register.
extern const Step box_step;
/// Turns the value in the target register into a number.
extern const Step unbox_step;
/// Tells observers that `expr` gave the value in the target register.
extern const Step note_step;

}  // namespace strata::detail::inline steps
