// How the subcommands find, read and write files. Each function prints its own problems.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "commands.hpp"
#include "strata/load.hpp"
#include "strata/program.hpp"

namespace strata::cli {

LoadOptions load_options(const Loading& loading);
/// The engine for `datamodel="ecmascript"`; null in a build without QuickJS.
std::shared_ptr<const ScriptEngine> script_engine();

/// The exit status that these diagnostics call for; warnings are fine.
int status_of(std::span<const Diagnostic> diagnostics);

struct OpenedChart {
  std::optional<Chart> chart;
  int status = exit_fine;  // not fine when there is no chart, or only its outline
};

/// Loads a chart, and prints its errors and warnings.
OpenedChart open_chart(const std::string& path, const LoadOptions& options);

/// The same text for every spelling of one path.
std::string identity_of(const std::string& path);

/// Whether both exist and are one file, by whatever links.
bool is_same_file(const std::string& one, const std::string& other);

struct FoundFiles {
  std::vector<std::string> files;
  int status = exit_fine;  // not fine when a folder cannot be searched, or has no such file
};

/// Each file that is named, and those with this extension below each folder, sorted, each once.
FoundFiles find_files(std::span<const std::string> paths, std::string_view extension);

/// Writes a file, or the standard output when `path` is empty or "-". Returns the exit status.
int write_output(const std::string& path, std::string_view bytes);

}  // namespace strata::cli
