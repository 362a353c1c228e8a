// Turns values into text and back, in the same way in every locale, and builds messages.
#pragma once

#include <array>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include "strata/value.hpp"

namespace strata::detail::inline base {

using NumberBuffer = std::array<char, 32>;

/// As `to_string`, without allocating. The result may point into `buffer`.
std::string_view text_of(Value value, NumberBuffer& buffer);

/// As std::from_chars: the number that `text` starts with, in any locale.
std::from_chars_result read_decimal(std::string_view text, double& number);

/// The int that all of `text` spells in decimal or after "0x", if 64 bits hold it.
std::optional<Value> read_integer(std::string_view text);

/// Two hexadecimal digits for each byte, and back.
std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view text);

/// Concatenates the parts of a message.
template <class... Parts>
std::string join(const Parts&... parts) {
  std::string text;
  ((text += parts), ...);
  return text;
}

/// "an int", "a string" and so on, for messages.
std::string a_type(Type type);

}  // namespace strata::detail::inline base
