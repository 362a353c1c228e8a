// Turns a file's bytes into UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace strata::detail::inline compiler::inline input {

inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

struct Decoded {
  std::string text;   // without a byte order mark; up to the fault, if there is one
  std::string fault;  // empty on success
};

/// Reads UTF-8, UTF-16, UTF-32 and Latin-1. The encoding is that of the first bytes, or else
/// `encoding`, or else that of the XML declaration, or else UTF-8.
Decoded decode(std::string_view bytes, std::string_view encoding);

/// The character that two UTF-16 units stand for, or 0 if they are not a surrogate pair.
char32_t join_surrogates(char32_t high, char32_t low);

}  // namespace strata::detail::inline compiler::inline input
