// Strata takes and gives file names as UTF-8. On Windows, std::filesystem::path reads a plain
// string in another encoding, so convert with these.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace strata {

/// Where file names are UTF-16, as on Windows, bad UTF-8 names no file, and gives the empty path.
std::filesystem::path to_path(std::string_view utf8);
/// With '/' between its parts on every system.
std::string to_utf8(const std::filesystem::path& path);

}  // namespace strata
