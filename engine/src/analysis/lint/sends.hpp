// Finds a delayed <send> that serves as a state's timer, and stays pending if it is left early.
#pragma once

#include "analysis/common/findings.hpp"
#include "analysis/common/structure.hpp"

namespace strata::detail::analysis::inline lint {

/// Reports uncancelled-send.
void lint_sends(const ChartData& chart, const Structure& structure, Findings& findings);

}  // namespace strata::detail::analysis::inline lint
