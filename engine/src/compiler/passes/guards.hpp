// The pass that compiles the guards and actions of transitions. It lowers game:after and
// game:cooldown to alarms, which actions set and guards test.
#pragma once

#include "compiler/passes/unit.hpp"

namespace strata::detail::inline compiler::inline passes {

void compile_transitions(Unit& unit);

}  // namespace strata::detail::inline compiler::inline passes
