// Reading SCXML.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "strata/chart.hpp"
#include "strata/diagnostic.hpp"

namespace strata {

/// A resolver's answer.
struct Asset {
  std::string name;   // shown in diagnostics, and the same for every reference to one file
  std::string bytes;  // as stored, in any encoding
  std::string error;  // why it cannot be read; empty on success
};

/// Fetches what a `src` or an `xi:include` in the file named `from` refers to. A chart that uses
/// `srcexpr` calls it while it runs, on the thread that runs it.
using Resolver = std::function<Asset(std::string_view reference, std::string_view from)>;

/// Reads regular files below `folder` and nothing else: no link that leads out, and no network.
Resolver folder_resolver(std::string folder);

struct LoadOptions {
  /// By default `load_file` reads below the chart's folder, and `load_text` reads nothing.
  Resolver resolver;
  /// The data model of each chart that names none; "game" if this is empty.
  std::string datamodel;
  /// Gives a chart despite errors, along with them, as long as its states and the targets of its
  /// transitions are sound. It can be drawn, but not linked or validated.
  bool keep_outline = false;
};

/// Paths are UTF-8. A file that cannot be read gives one diagnostic, of code "unreadable-file".
Result<Chart> load_file(std::string_view path, const LoadOptions& options = {});
Result<Chart> load_text(std::string_view text, std::string_view name = "chart.scxml",
                        const LoadOptions& options = {});

/// Compiles an expression over the names of `chart`. Diagnostics have line 1 and no file.
Result<Expression> compile_expression(const Chart& chart, std::string_view text);

}  // namespace strata
