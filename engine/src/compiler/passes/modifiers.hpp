// The pass that lowers game:modify. Each operand gets a hidden variable, which is neutral while its
// state is inactive, and the modified variable gets a formula over those and its base value.
#pragma once

#include "compiler/passes/unit.hpp"

namespace strata::detail::inline compiler::inline passes {

void add_modifiers(Unit& unit);

}  // namespace strata::detail::inline compiler::inline passes
