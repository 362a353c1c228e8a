// Hashes by which a snapshot or a save file is known to belong to a program.
#pragma once

#include "program/program_data.hpp"

namespace strata::detail::inline linker {

/// Follows `link_data` and `link_hooks`.
void prepare_for_saving(ProgramData& program);

}  // namespace strata::detail::inline linker
