// The names in a chart as C++ identifiers.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace strata::cli {

/// ASCII letters, digits and single underscores; not a keyword, and not likely to be a macro.
std::string identifier_for(std::string_view name);

/// A different identifier for each name. None depends on the order of the names.
std::vector<std::string> identifiers_for(std::span<const std::string_view> names);

/// Whether `text` can follow the keyword `namespace`, as "game::player" can.
bool is_namespace_name(std::string_view text);

}  // namespace strata::cli
