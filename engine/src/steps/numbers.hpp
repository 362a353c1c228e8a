// The steps that compute, compare and store numbers. Going from one step to the next costs as much
// as their work, so the usual operators have a step for each pair of operand forms.
#pragma once

#include "program/instruction.hpp"

namespace strata::detail::inline steps {

/// Puts `left op right` into the target register.
Step calculation_step(const Instruction& instruction);
/// Branches on a comparison, or for Op::copy on the truth of `left`.
Step branch_step(const Instruction& instruction);
/// Writes `left` to `right`, which is where the plain variable `expr` lives.
Step store_step(const Instruction& instruction);

}  // namespace strata::detail::inline steps
