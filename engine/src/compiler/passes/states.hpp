// The first pass: numbers and names the states, those of each game:use among them, and collects the
// elements that later passes need.
#pragma once

#include "compiler/passes/uses.hpp"

namespace strata::detail::inline compiler::inline passes {

ChartElements add_states(const Element& scxml, UseReader& uses, ChartData& chart,
                         LoadReport& report);

}  // namespace strata::detail::inline compiler::inline passes
