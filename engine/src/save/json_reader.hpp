// Reads the text of a save file.
#pragma once

#include <string_view>

#include "save/document.hpp"

namespace strata::detail::inline save {

/// Checks the form of everything, but nothing against a chart.
Result<SaveDocument> from_json(std::string_view text, std::string_view file);

}  // namespace strata::detail::inline save
