// The paths of the files that a scenario names.
#include "strata/scenario.hpp"

#include <algorithm>

#include "strata/paths.hpp"

namespace strata {

bool names_chart_or_scenario(std::string_view path) {
  // In either case, since Windows and macOS take both for the same file.
  std::string extension(path.substr(std::min(path.rfind('.'), path.size())));
  for (char& letter : extension) letter = static_cast<char>(letter | 0x20);
  return extension == ".scxml" || extension == ".scenario";
}

std::string path_from_scenario(std::string_view scenario, std::string_view path) {
  return to_utf8(to_path(scenario).parent_path() / to_path(path));
}

}  // namespace strata
