// Gives each value of a chart's enums its number. Names decide, never the order in the chart: the
// numbers are those of C++ where the game has bound them, and otherwise follow the alphabet.
#pragma once

#include "linker/link_report.hpp"

namespace strata::detail::inline linker {

void link_enums(ProgramData& program, LinkReport& report);

/// Checks a place where C++ holds a value of `type` in `storage`, if that type is an enum.
void check_enum_use(const ProgramData& program, Type type, Storage storage, Place place,
                    LinkReport& report);

}  // namespace strata::detail::inline linker
