// Values as text.
#pragma once

#include <array>
#include <charconv>
#include <string>
#include <string_view>

#include "strata/value.hpp"

namespace strata::detail {

using NumberBuffer = std::array<char, 32>;

/// As `to_string`, without allocating. The result may point into `buffer`.
std::string_view text_of(Value value, NumberBuffer& buffer);

/// As std::from_chars: the number that `text` starts with, in any locale.
std::from_chars_result read_decimal(std::string_view text, double& number);

/// Concatenates the parts of a message.
template <class... Parts>
std::string join(const Parts&... parts) {
  std::string text;
  ((text += parts), ...);
  return text;
}

/// "an int", "a string" and so on, for messages.
std::string a_type(Type type);

}  // namespace strata::detail
