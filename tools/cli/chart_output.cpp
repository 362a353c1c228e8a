#include "chart_output.hpp"

#include <filesystem>
#include <fstream>
#include <iterator>

#include "console.hpp"
#include "files.hpp"
#include "strata/paths.hpp"

namespace strata::cli {

int write_made_from(const Chart& chart, const std::string& path, std::string_view bytes) {
  for (const Source& source : chart.sources())
    if (is_same_file(source.name, path))
      return refuse("'" + path + "' is part of the chart; name another file for the output");
  return write_output(path, bytes);
}

bool file_holds(const std::string& path, std::string_view bytes) {
  std::error_code absent;
  if (std::filesystem::file_size(to_path(path), absent) != bytes.size()) return false;
  std::ifstream file(to_path(path), std::ios::binary);
  return std::string(std::istreambuf_iterator<char>(file), {}) == bytes;
}

}  // namespace strata::cli
