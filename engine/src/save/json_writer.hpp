// Writes the text of a save file.
#pragma once

#include <string>

#include "save/document.hpp"

namespace strata::detail::inline save {

std::string to_json(SaveDocument document);

}  // namespace strata::detail::inline save
