// Reads chart files from disk, and keeps the default resolver inside the chart's folder.
#pragma once

#include <string>
#include <string_view>

#include "strata/load.hpp"

namespace strata::detail::inline compiler::inline input {

/// Stops reading just past `limits::source_bytes`.
Asset read_file(std::string_view path);
std::string folder_of(std::string_view path);
/// The name that `folder_resolver` would give to the file.
std::string normal_path(std::string_view path);
std::string_view without_file_scheme(std::string_view reference);

}  // namespace strata::detail::inline compiler::inline input
