// Finds names that meet nothing: of invocations, of delayed sends, and of events.
#pragma once

#include "analysis/common/findings.hpp"
#include "analysis/common/kin.hpp"

namespace strata::detail::analysis::inline lint {

/// Reports unknown-invoke, unknown-send and misspelt-event, and never-done for invoked charts.
void lint_names(const ChartData& chart, const Kin& kin, Findings& findings);

}  // namespace strata::detail::analysis::inline lint
