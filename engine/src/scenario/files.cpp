// The commands that name a file.
#include <filesystem>

#include "scenario/session.hpp"

namespace strata {

std::string path_from_scenario(std::string_view scenario, std::string_view path) {
  const auto from_utf8 = [](std::string_view text) {
    return std::filesystem::path(std::u8string(text.begin(), text.end()));
  };
  const std::u8string joined =
      (from_utf8(scenario).parent_path() / from_utf8(path)).generic_u8string();
  return {joined.begin(), joined.end()};
}

}  // namespace strata
