// `strata validate`: every problem that loading and analysis find.
#include <algorithm>
#include <set>
#include <tuple>

#include "commands.hpp"
#include "console.hpp"
#include "files.hpp"
#include "formats.hpp"
#include "strata/analysis.hpp"

namespace strata::cli {
namespace {

/// A line on the standard error that is overwritten, and erased at the end. Only on a terminal.
class Progress {
 public:
  explicit Progress(std::string heading) : heading_(std::move(heading)) { show(heading_); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { show(""); }

  void search(std::size_t done, std::size_t bound) const {
    show(heading_ + ", searched " + std::to_string(done * 100 / bound) + "% of the bound");
  }

 private:
  static void show(const std::string& line) {
    if (is_terminal(stderr)) std::fprintf(stderr, "\r\x1b[K%s", line.c_str());
  }

  std::string heading_;
};

std::vector<Diagnostic> examine(const std::string& file, const ValidateOptions& options,
                                const Progress& progress) {
  const Result<Chart> chart = load_file(file, load_options(options.loading));
  std::vector<Diagnostic> found = chart.diagnostics();
  if (!chart) return found;
  const std::vector<Diagnostic> analysed = strata::validate(
      *chart,
      {.search_bound = strata::ValidateOptions().search_bound * options.effort,
       .progress = [&](std::size_t done, std::size_t bound) { progress.search(done, bound); },
       .scripts = script_engine()});
  found.insert(found.end(), analysed.begin(), analysed.end());
  const auto place = [&](const Diagnostic& one) {
    return std::tuple(one.file != file, std::string_view(one.file), one.line, one.column);
  };
  std::stable_sort(found.begin(), found.end(),
                   [&](const Diagnostic& a, const Diagnostic& b) { return place(a) < place(b); });
  return found;
}

std::size_t count(std::span<const Diagnostic> diagnostics, Severity severity) {
  return static_cast<std::size_t>(
      std::count_if(diagnostics.begin(), diagnostics.end(),
                    [=](const Diagnostic& one) { return one.severity == severity; }));
}

std::string summary(std::size_t charts, std::span<const Diagnostic> diagnostics) {
  std::string totals;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note})
    if (const std::size_t found = count(diagnostics, severity); found != 0)
      totals += (totals.empty() ? "" : ", ") + counted(found, severity_name(severity));
  std::set<std::string_view> gaps;
  for (const Diagnostic& found : diagnostics)
    if (!found.unchecked.empty() && gaps.insert(found.unchecked).second)
      totals += (gaps.size() == 1 ? "; unchecked: " : ", ") + found.unchecked;
  return counted(charts, "chart") + " checked: " + (totals.empty() ? "no problems" : totals) + '\n';
}

}  // namespace

int validate(const ValidateOptions& options) {
  const FoundFiles charts = find_files(options.paths, ".scxml");
  if (charts.files.empty()) return charts.status;

  int status = charts.status;
  std::size_t done = 0;
  std::vector<Diagnostic> all;
  // A chart that others invoke or include is examined more than once.
  std::set<std::tuple<std::string, std::uint32_t, std::uint32_t, std::string>> reported;
  for (const std::string& file : charts.files) {
    const std::string heading =
        "Chart " + std::to_string(++done) + " of " + std::to_string(charts.files.size());
    std::vector<Diagnostic> found = examine(file, options, Progress(heading));
    const int file_status = status_of(found);
    status = std::max(status, file_status);
    std::erase_if(found, [&](const Diagnostic& one) {
      return !reported.emplace(identity_of(one.file), one.line, one.column, one.message).second;
    });
    if (file_status == exit_unusable)
      print_problems(found);
    else if (options.format == "text")
      print(styled(stdout, found));
    if (options.format == "json") print(to_json_lines(found));
    all.insert(all.end(), found.begin(), found.end());
  }

  if (options.format == "text") print(summary(done, all));
  if (options.format == "sarif") print(to_sarif(all));
  if (options.strict && count(all, Severity::warning) != 0) return std::max(status, exit_at_fault);
  return status;
}

}  // namespace strata::cli
