// UTF-8, in which Strata holds all text, file names too.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace strata::detail {

/// Whether Unicode has a character with this number.
bool is_character(char32_t code);
/// Removes the character that `bytes` starts with. Bad UTF-8 gives a number that is no character.
char32_t take_utf8(std::string_view& bytes);
void append_utf8(std::string& text, char32_t code);
bool is_utf8(std::string_view text);

/// Where file names are UTF-16, as on Windows, bad UTF-8 names no file, and gives the empty path.
std::filesystem::path to_path(std::string_view utf8);
/// With '/' between its parts on every system.
std::string to_utf8(const std::filesystem::path& path);

}  // namespace strata::detail
