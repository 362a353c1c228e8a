// Files for a test to work on.
#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <string_view>

#include "strata/paths.hpp"

namespace strata::test {

/// Empty when there is no such file.
inline std::string file_contents(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(to_path(path), std::ios::binary).rdbuf();
  return bytes.str();
}

/// A new folder, removed with all that it holds.
class TempFolder {
 public:
  TempFolder() {
    const auto parent = std::filesystem::canonical(std::filesystem::temp_directory_path());
    do {
      path_ = to_utf8(parent) + "/strata-" + std::to_string(std::random_device()());
    } while (!std::filesystem::create_directory(to_path(path_)));
  }
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(to_path(path_), ignored);
  }

  const std::string& path() const { return path_; }
  std::string path(std::string_view name) const { return path_ + '/' + std::string(name); }
  std::string read(std::string_view name) const { return file_contents(path(name)); }

  /// Makes any folders on the way, and returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const {
    std::filesystem::create_directories(to_path(path(name)).parent_path());
    std::ofstream(to_path(path(name)), std::ios::binary) << bytes;
    return path(name);
  }

 private:
  std::string path_;
};

}  // namespace strata::test
