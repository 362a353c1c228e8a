// The names of files, which in a recording may come from another system.
#pragma once

#include <string>
#include <string_view>

namespace strata::inspector {

inline std::string file_name(std::string_view path) {
  return std::string(path.substr(path.find_last_of("/\\:") + 1));
}

}  // namespace strata::inspector
