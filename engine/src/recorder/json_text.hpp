// JSON put together as text, so that a chart's names are escaped once and not in every frame.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "strata/value.hpp"

namespace strata::detail::recorder {

/// A JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string quote(std::string_view text);

std::string json_of(Value value);

/// The word at the position of an enumerator, as a JSON string.
template <class Enum>
std::string word_for(Enum value, std::span<const std::string_view> words) {
  return '"' + std::string(words[static_cast<std::size_t>(value)]) + '"';
}

/// The items of an array or the members of an object, each of which is already JSON.
class Items {
 public:
  void add(std::string_view json) {
    if (!text_.empty()) text_ += ',';
    text_ += json;
  }
  /// A member whose name is already quoted.
  void add(std::string_view quoted_name, std::string_view json) {
    add(quoted_name);
    text_.append(":").append(json);
  }
  /// A member whose name needs no escaping.
  void put(std::string_view name, std::string_view json) {
    add("\"");
    text_.append(name).append("\":").append(json);
  }

  bool empty() const { return text_.empty(); }
  const std::string& text() const { return text_; }
  std::string array() const { return '[' + text_ + ']'; }
  std::string object() const { return '{' + text_ + '}'; }

 private:
  std::string text_;
};

std::string json_of(Payload fields);

}  // namespace strata::detail::recorder
