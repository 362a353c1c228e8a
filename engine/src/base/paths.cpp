#include "strata/paths.hpp"

#include "base/utf8.hpp"

namespace strata {

std::filesystem::path to_path(std::string_view utf8) {
  // The conversion would throw.
  if (sizeof(std::filesystem::path::value_type) > 1 && !detail::is_utf8(utf8)) return {};
  return std::u8string(utf8.begin(), utf8.end());
}

std::string to_utf8(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

}  // namespace strata
