// Checks a configuration that came from outside the planner, as that of a snapshot does.
#pragma once

#include "planner/planner.hpp"

namespace strata::detail::inline planner {

/// Whether the lanes and the history records describe what SCXML calls a legal configuration.
bool is_legal(const ChartData& chart, ConstConfiguration configuration);

}  // namespace strata::detail::inline planner
