// Parses an XML file into a tree of elements, resolving namespaces and xi:include.
#pragma once

#include <optional>

#include "compiler/xml/arena.hpp"
#include "compiler/xml/document.hpp"
#include "compiler/xml/files.hpp"

namespace strata::detail::inline compiler::inline xml {

/// The outermost element. Nothing when the source, or a file that it includes, is not XML or cannot
/// be read.
std::optional<Element> read_document(Index source, Files& files, LoadReport& report, Arena& arena);

}  // namespace strata::detail::inline compiler::inline xml
