// Writing a file that is made from a chart.
#pragma once

#include <string>
#include <string_view>

#include "strata/chart.hpp"

namespace strata::cli {

/// As `write_output`, but refuses to replace a file that the chart was read from.
int write_made_from(const Chart& chart, const std::string& path, std::string_view bytes);

/// Whether `path` is a file that holds exactly these bytes.
bool file_holds(const std::string& path, std::string_view bytes);

}  // namespace strata::cli
