// Works out the value of an expression on a running machine.
#pragma once

#include <span>

#include "run/run.hpp"

namespace strata::detail::inline code {

/// After a failure these return a meaningless value and set `run.failure`.
double evaluate_number(Run& run, const Expr& expr);
Value evaluate(Run& run, const Expr& expr);
/// Raises the error itself if there is one.
Answer evaluate_condition(Run& run, const Expr& condition);
Value call_function(Run& run, Index function, std::span<const Value> arguments, Place place);
double next_random(Instance& instance);

}  // namespace strata::detail::inline code
