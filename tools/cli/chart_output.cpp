#include "chart_output.hpp"

#include <filesystem>
#include <fstream>
#include <iterator>

#include "console.hpp"
#include "files.hpp"

namespace strata::cli {

int write_made_from(const Chart& chart, const std::string& path, std::string_view bytes) {
  std::error_code absent;
  for (const Source& source : chart.sources())
    if (std::filesystem::equivalent(source.name, path, absent))
      return refuse("'" + path + "' is part of the chart; name another file for the output");
  return write_output(path, bytes);
}

bool file_holds(const std::string& path, std::string_view bytes) {
  std::error_code absent;
  if (std::filesystem::file_size(path, absent) != bytes.size()) return false;
  std::ifstream file(path, std::ios::binary);
  return std::string(std::istreambuf_iterator<char>(file), {}) == bytes;
}

}  // namespace strata::cli
