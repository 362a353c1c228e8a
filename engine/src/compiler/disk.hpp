// The only part of the engine that touches the file system.
#pragma once

#include <string>
#include <string_view>

#include "strata/load.hpp"

namespace strata::detail {

/// Stops reading just past `limits::source_bytes`.
Asset read_file(std::string_view path);
std::string folder_of(std::string_view path);
/// The name that `folder_resolver` would give to the file.
std::string normal_path(std::string_view path);
std::string_view without_file_scheme(std::string_view reference);

}  // namespace strata::detail
