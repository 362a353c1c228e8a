// Attaches behaviours to states, and the game's handlers to its own elements, send types and invoke
// types.
#pragma once

#include "linker/link_report.hpp"

namespace strata::detail::inline linker {

/// It adds the data of behaviours to the program's block, and so follows `link_data`.
void link_hooks(ProgramData& program, LinkReport& report);

/// The ids by which a hook may be bound to a state: its own, and in a used chart what each use
/// around it calls it.
std::vector<std::string_view> names_for_hooks(const ChartData& chart, const State& state);

}  // namespace strata::detail::inline linker
