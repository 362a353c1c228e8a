// Which states are active, and since when. Callbacks ask this too, so the answers are exact in the
// middle of a microstep.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <vector>

#include "plan/plan.hpp"
#include "strata/detail/instance.hpp"
#include "strata/id.hpp"

namespace strata::detail::inline run {

bool is_active(const Instance& instance, Index state);
/// Fills `states` in document order, leaving out the root.
void find_active_states(const Instance& instance, std::pmr::vector<Index>& states);
/// Null unless the plan enters the state.
const Entry* entry_of(const Plan& plan, Index state);
std::int64_t time_in(const Instance& instance, Index state);

}  // namespace strata::detail::inline run
