#include "base/utf8.hpp"

#include <array>

namespace strata::detail::inline base {

bool is_character(char32_t code) { return code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF); }

char32_t take_utf8(std::string_view& bytes) {
  constexpr char32_t bad = 0xFFFFFFFF;
  const auto take = [&bytes] {
    if (bytes.empty()) return bad;
    const char32_t byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    return byte;
  };
  const char32_t lead = take();
  if (lead < 0x80) return lead;
  if (lead < 0xC0 || lead > 0xF4) return bad;
  const std::size_t more = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
  char32_t code = lead & (0x3FU >> more);
  for (std::size_t count = 0; count < more; ++count) {
    const char32_t byte = take();
    if ((byte & 0xC0) != 0x80) return bad;
    code = code << 6 | (byte & 0x3F);
  }
  constexpr std::array<char32_t, 4> least{0, 0x80, 0x800, 0x10000};
  return code < least[more] ? bad : code;
}

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) return text.push_back(static_cast<char>(code));
  const unsigned more = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(0xFF80U >> more | code >> 6 * more);
  for (unsigned left = more; left-- > 0;)
    text += static_cast<char>(0x80 | (code >> 6 * left & 0x3F));
}

char32_t join_surrogates(char32_t high, char32_t low) {
  if (high >> 10 != 0xD800 >> 10 || low >> 10 != 0xDC00 >> 10) return 0;
  return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
}

bool is_utf8(std::string_view text) {
  while (!text.empty())
    if (!is_character(take_utf8(text))) return false;
  return true;
}

}  // namespace strata::detail::inline base
