// Writes the text of a save file.
#pragma once

#include <string>

#include "save/document.hpp"

namespace strata::detail::inline save {

/// Adds a member to the text of a list of them.
void append_json(NamedMember member, std::string& members);
/// A crowd's `members` come as such text, and not in the document.
std::string to_json(SaveDocument document, std::string members);

}  // namespace strata::detail::inline save
