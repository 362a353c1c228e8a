// Values for the game's inputs that make conditions hold.
#pragma once

#include <span>
#include <vector>

#include "analysis/terms.hpp"

namespace strata::detail::analysis {

struct Setting {
  TermData input;
  double value = 0;
};

/// A value for each variable, function and payload field that the conditions read: its `current`
/// one where that will do, or else a round number nearby. A best effort, which a run must confirm.
std::vector<Setting> find_settings(const Terms& terms, std::span<const Term> conditions,
                                   const Terms::Valuation& current);

}  // namespace strata::detail::analysis
