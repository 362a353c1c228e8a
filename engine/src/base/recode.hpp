// Text of any encoding to UTF-8, by the platform's own converter.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace strata::detail::inline base {

struct Recoded {
  std::string text;      // as far as the bytes are valid
  bool is_whole = true;  // and whether that is all of them
};

/// `encoding` is in small letters, as in "utf-16le" or "cp1252". Nothing if it is unknown here.
std::optional<Recoded> recode(std::string_view bytes, const std::string& encoding);

}  // namespace strata::detail::inline base
