// UTF-8, in which Strata holds all text.
#pragma once

#include <string>
#include <string_view>

namespace strata::detail::inline base {

/// Whether Unicode has a character with this number.
bool is_character(char32_t code);
/// Removes the character that `bytes` starts with. Bad UTF-8 gives a number that is no character.
char32_t take_utf8(std::string_view& bytes);
void append_utf8(std::string& text, char32_t code);
/// The character that two UTF-16 units stand for, or 0 if they are not a surrogate pair.
char32_t join_surrogates(char32_t high, char32_t low);
bool is_utf8(std::string_view text);

}  // namespace strata::detail::inline base
