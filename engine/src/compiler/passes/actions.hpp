// Compiles executable content into action lists. Its pass, the last, compiles what each state
// holds: <onentry>, <onexit>, <invoke>, <donedata>, <script> and game:invariant.
#pragma once

#include "compiler/passes/unit.hpp"

namespace strata::detail::inline compiler::inline passes {

void compile_states(Unit& unit);
/// Appends the executable content of an element.
void compile_actions(Unit& unit, const Element& parent, const Scope& scope, ActionList& actions);

}  // namespace strata::detail::inline compiler::inline passes
