// Reads XML into elements.
#pragma once

#include <optional>

#include "compiler/arena.hpp"
#include "compiler/document.hpp"
#include "compiler/files.hpp"

namespace strata::detail {

/// The outermost element. Nothing when the source, or a file that it includes, is not XML or cannot
/// be read.
std::optional<Element> read_document(Index source, Files& files, Report& report, Arena& arena);

}  // namespace strata::detail
