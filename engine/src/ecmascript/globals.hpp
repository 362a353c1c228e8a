// Defines the global variables and functions that a chart's scripts see, but for _event and the
// other system variables.
#pragma once

#include <string_view>

#include "ecmascript/code.hpp"

namespace strata::detail::ecmascript {

/// Adds In, Elapsed, game time, the machine's random numbers, the bindings and each <data>.
bool define_globals(JSContext* context, const CompiledChart& chart);

/// Where a variable lives. "velocity.y" is the property `y` of the global `velocity`.
struct VariableHome {
  Js object;
  std::string_view key;
};

/// Runs no script. A dotted name whose objects do not exist is one key of the global object.
VariableHome home_of(JSContext* context, std::string_view name);

}  // namespace strata::detail::ecmascript
