// The first pass: numbers and names the states, and collects the elements that later passes need.
#pragma once

#include "compiler/passes/unit.hpp"

namespace strata::detail::inline compiler::inline passes {

ChartElements add_states(const Element& scxml, ChartData& chart, LoadReport& report);

}  // namespace strata::detail::inline compiler::inline passes
