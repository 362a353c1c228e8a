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

/// The encoding is that of the first bytes, or else
/// `encoding`, or else that of the XML declaration, or else UTF-8.
Decoded decode(std::string_view bytes, std::string_view encoding);

}  // namespace strata::detail::inline compiler::inline input
