// The names of files, which are UTF-8, and in a recording may come from another system.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace strata::inspector {

inline std::filesystem::path path_of(std::string_view name) {
  return std::u8string(name.begin(), name.end());
}

inline std::string file_name(std::string_view path) {
  return std::string(path.substr(path.find_last_of("/\\:") + 1));
}

}  // namespace strata::inspector
