// Joins the compiled guards of a configuration into one GuardFilter. What they have in common is
// worked out once, and In() is settled beforehand.
#pragma once

#include "plan/plan.hpp"

namespace strata::detail::inline crowd {

/// For a member at rest that has no timer due. It depends on the chart alone, never on what the
/// cache has seen. Only if the cache has no room for it does it pass all instead.
GuardFilter guard_filter_of(const ProgramData& program, const Node& node);

}  // namespace strata::detail::inline crowd
