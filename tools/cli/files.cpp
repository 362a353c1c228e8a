#include "files.hpp"

#include <uv.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <set>

#include "console.hpp"
#include "strata/paths.hpp"
#include "strata/scenario.hpp"
#ifdef STRATA_HAS_ECMASCRIPT
#include "strata/ecmascript.hpp"
#endif

namespace strata::cli {
namespace {

namespace fs = std::filesystem;

// Hidden folders such as .git hold nobody's charts, and an editor's lock files are hidden too.
std::vector<fs::path> search(const fs::path& folder, std::string_view extension,
                             std::error_code& error) {
  std::vector<fs::path> found;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code reported_when_read;
    if (to_utf8(entry->path().filename()).starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->path().extension() == extension && !entry->is_directory(reported_when_read)) {
      found.push_back(entry->path());
    }
  }
  std::sort(found.begin(), found.end());
  return found;
}

std::error_code write_file(const fs::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  return file ? std::error_code() : std::error_code(errno, std::generic_category());
}

// The old file stays whole if the disk fills up.
std::error_code replace_file(const std::string& path, std::string_view bytes) {
  const fs::path draft = to_path(path + ".part" + std::to_string(uv_os_getpid()));
  std::error_code error = write_file(draft, bytes);
  if (!error) fs::rename(draft, to_path(path), error);
  if (std::error_code absent; error) fs::remove(draft, absent);
  return error;
}

}  // namespace

LoadOptions load_options(const Loading& loading) {
  return {loading.root.empty() ? Resolver() : folder_resolver(loading.root), loading.datamodel};
}

std::shared_ptr<const ScriptEngine> script_engine() {
#ifdef STRATA_HAS_ECMASCRIPT
  return ecmascript();
#else
  return nullptr;
#endif
}

int status_of(std::span<const Diagnostic> diagnostics) {
  const auto is_unreadable = [](const Diagnostic& found) {
    return found.code == "unreadable-file" && found.line == 0;
  };
  if (std::any_of(diagnostics.begin(), diagnostics.end(), is_unreadable)) return exit_unusable;
  return has_errors(diagnostics) ? exit_at_fault : exit_fine;
}

OpenedChart open_chart(const std::string& path, const LoadOptions& options) {
  const Result<Chart> chart = load_file(path, options);
  print_problems(chart.diagnostics());
  if (!chart) return {.status = status_of(chart.diagnostics())};
  return {*chart, status_of(chart.diagnostics())};
}

std::string identity_of(const std::string& path) {
  std::error_code error;
  const fs::path identity = fs::weakly_canonical(fs::absolute(to_path(path), error), error);
  return error ? path : to_utf8(identity);
}

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code absent;
  return fs::equivalent(to_path(one), to_path(other), absent);
}

FoundFiles find_files(std::span<const std::string> paths, std::string_view extension) {
  FoundFiles found;
  std::set<std::string> seen;
  for (const std::string& path : paths) {
    std::error_code error;
    std::vector<fs::path> files{to_path(path)};
    if (fs::is_directory(files[0], error)) {
      files = search(to_path(path), extension, error);
      if (error) {
        found.status = refuse("cannot search '" + path + "': " + error.message());
      } else if (files.empty()) {
        found.status = refuse("no *" + std::string(extension) + " files in '" + path + "'");
      }
    }
    for (const fs::path& file : files)
      if (seen.insert(identity_of(to_utf8(file))).second) found.files.push_back(to_utf8(file));
  }
  return found;
}

int write_output(const std::string& path, std::string_view bytes) {
  if (path.empty() || path == "-") {
    print(bytes);
    return exit_fine;
  }
  // As when the name after -o or --junit was forgotten.
  if (names_chart_or_scenario(path))
    return refuse("will not write over '" + path +
                  "', whose name is that of a chart or a scenario");
  std::error_code error;
  const fs::path file = to_path(path);
  const bool is_special = fs::exists(file, error) && !fs::is_regular_file(file, error);
  error = is_special ? write_file(file, bytes) : replace_file(identity_of(path), bytes);
  return error ? refuse("cannot write '" + path + "': " + error.message()) : exit_fine;
}

}  // namespace strata::cli
