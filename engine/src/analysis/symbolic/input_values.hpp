// Chooses values for the game's inputs that make conditions hold, for a scenario to set.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "analysis/symbolic/terms.hpp"

namespace strata::detail::analysis::inline symbolic {

struct InputValue {
  TermData input;
  double value = 0;
};

/// Whether an input can have a value, as an enum can have only its own.
using InputFilter = std::function<bool(const TermData& input, double value)>;

/// A value for each variable, function and payload field that the conditions read: its `current`
/// one where that will do, or else a round number nearby. A best effort, which a run must confirm.
std::vector<InputValue> find_input_values(const Terms& terms, std::span<const Term> conditions,
                                          const Terms::Valuation& current,
                                          const InputFilter& allows);

}  // namespace strata::detail::analysis::inline symbolic
