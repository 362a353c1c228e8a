// Finds transitions that their own guard, or an earlier transition, keeps from ever firing.
#pragma once

#include "analysis/common/findings.hpp"
#include "analysis/common/structure.hpp"

namespace strata::detail::analysis::inline lint {

/// Reports impossible-guard and shadowed-transition.
void lint_guards(const ChartData& chart, const Structure& structure, Findings& findings);

}  // namespace strata::detail::analysis::inline lint
