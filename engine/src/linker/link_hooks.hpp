// Attaches behaviours to states, and the game's handlers to its own elements, send types and invoke
// types.
#pragma once

#include "linker/link_report.hpp"

namespace strata::detail::inline linker {

/// It adds the data of behaviours to the program's block, and so follows `link_data`.
void link_hooks(ProgramData& program, LinkReport& report);

}  // namespace strata::detail::inline linker
