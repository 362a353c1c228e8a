// Reads XML into elements.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "compiler/document.hpp"
#include "compiler/files.hpp"

namespace strata::detail {

struct Document {
  std::set<std::string, std::less<>> namespaces;  // what the names in `root` point to
  Element root;
};

/// Nothing when the source, or a file that it includes, is not XML or cannot be read.
std::optional<Document> read_document(Index source, Files& files, Report& report);

}  // namespace strata::detail
