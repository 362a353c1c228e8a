// Getting a file onto the disk itself, for which standard C++ has no word.
#pragma once

#include <filesystem>
#include <system_error>

namespace strata::detail::inline save {

/// Returns once what was written to a file, or renamed in a folder, would survive a power cut.
std::error_code flush_to_disk(const std::filesystem::path& path);

}  // namespace strata::detail::inline save
