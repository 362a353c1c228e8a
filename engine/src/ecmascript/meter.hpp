// Charges scripts for the work of built-in functions. QuickJS alone would count a call of one as a
// single instruction, however long it runs.
#pragma once

#include "ecmascript/sandbox.hpp"

namespace strata::detail::ecmascript {

// Costs are in instructions. These are for one character or element.
constexpr double copy_cost = 1.0 / 256;
constexpr double scan_cost = 1.0 / 16;
constexpr double convert_cost = 1.0 / 4;

/// False once the budget is spent; the script is then to be stopped.
bool pay(const NativeCall& call, double cost);
/// Pays afterwards, for work that the memory limit keeps short. Gives `result` or stops the script.
Js pay_for(const NativeCall& call, Js result, double cost);

/// Makes the built-in functions that loop pay for the length of what they work on.
bool meter_built_ins(JSContext* context);

}  // namespace strata::detail::ecmascript
