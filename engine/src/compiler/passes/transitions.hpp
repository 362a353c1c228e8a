// The pass that lays out the transitions, with those implied by initial and history states, and
// checks their targets. Their guards and actions are compiled later.
#pragma once

#include "compiler/passes/unit.hpp"

namespace strata::detail::inline compiler::inline passes {

void add_transitions(ChartElements& elements, ChartData& chart, LoadReport& report);

}  // namespace strata::detail::inline compiler::inline passes
