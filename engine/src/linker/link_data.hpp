// Finds the home of each variable, in the game's object or in the machine, and the C++ of each
// function.
#pragma once

#include "linker/link_report.hpp"

namespace strata::detail::inline linker {

/// It may add words to the program's block.
void link_data(ProgramData& program, LinkReport& report);

/// Once all the charts of a family are linked: sees that each modified member has a base to start
/// from. `root`, if the game starts it, may take that as a start value.
void check_bases(const ProgramData& program, ProgramData* root, LinkReport& report);

}  // namespace strata::detail::inline linker
