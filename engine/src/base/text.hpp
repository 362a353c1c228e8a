// Turns values into text and back, in the same way in every locale, and builds messages.
#pragma once

#include <array>
#include <charconv>
#include <cstring>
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

/// As `a == b`, without a call. Names are short, so it compares a few words that may overlap.
[[gnu::always_inline]] inline bool same_name(std::string_view a, std::string_view b) {
  const std::size_t size = a.size();
  const auto same_at = [&]<std::size_t Bytes>(std::size_t at) {
    return std::memcmp(a.data() + at, b.data() + at, Bytes) == 0;
  };
  if (size != b.size()) return false;
  if (size < 4)
    return size == 0 || (a[0] == b[0] && a[size / 2] == b[size / 2] && a.back() == b.back());
  for (std::size_t at = 4; at + 4 < size; at += 4)
    if (!same_at.operator()<4>(at)) return false;
  return same_at.operator()<4>(0) && same_at.operator()<4>(size - 4);
}

/// Concatenates the parts of a message.
template <class... Parts>
std::string join(const Parts&... parts) {
  std::string text;
  ((text += parts), ...);
  return text;
}

/// "at.y" for axis 1 of the vector "at".
inline std::string part_name(std::string_view vector, std::size_t axis) {
  return join(vector, '.', "xyz"[axis]);
}

/// Calls `visit(name, value)` for each part of a vector, or else for the value itself.
template <class Visit>
void for_each_part(std::string_view name, Value value, const Visit& visit) {
  if (dimensions(value.type()) == 0) return visit(name, value);
  for (std::size_t axis = 0; axis < dimensions(value.type()); ++axis)
    visit(std::string_view(part_name(name, axis)), Value(value.part(axis)));
}

/// "an int", "a string" and so on, for messages.
std::string a_type(Type type);

}  // namespace strata::detail::inline base
