// Checks JSON and reads quoted strings for the scenario parser, which so need not include the JSON
// library.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace strata::detail::inline scenario {

bool is_json(std::string_view text);

/// The text that a string in single or double quotes stands for; nothing if an escape is wrong.
std::optional<std::string> unquote(std::string_view quoted);

}  // namespace strata::detail::inline scenario
