#include <algorithm>
#include <array>
#include <utility>

#include "chart_output.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "draw/draw.hpp"
#include "files.hpp"
#include "strata/paths.hpp"

namespace strata::cli {
namespace {

using draw::Format;

/// By the name of a format or by a file's extension, in either case.
std::optional<Format> format_named(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, Format>, 6> formats{{
      {"svg", Format::svg},
      {"png", Format::png},
      {"dot", Format::dot},
      {"gv", Format::dot},
      {"mermaid", Format::mermaid},
      {"mmd", Format::mermaid},
  }};
  const auto same_letter = [](char given, char lower) { return (given | 0x20) == lower; };
  for (const auto& [known, format] : formats)
    if (std::equal(name.begin(), name.end(), known.begin(), known.end(), same_letter))
      return format;
  return std::nullopt;
}

std::optional<Format> format_of(const DrawOptions& options) {
  if (!options.format.empty()) return format_named(options.format);
  const std::string extension = to_utf8(to_path(options.output).extension());
  return extension.empty() ? Format::svg : format_named(extension.substr(1));
}

int refuse_state(const Chart& chart, const std::string& name) {
  std::vector<std::string_view> names;
  for (Index state = 1; state < chart.state_count(); ++state)
    names.emplace_back(chart.state_info(state).name);
  return refuse("no state '" + name + "'" + did_you_mean(name, names));
}

}  // namespace

int draw(const DrawOptions& options) {
  const std::optional<Format> format = format_of(options);
  if (!format)
    return refuse("cannot tell the format of '" + options.output +
                  "'; name it .svg, .png, .dot or .mmd, or give --format");
  if (format == Format::png && (options.output.empty() || options.output == "-") &&
      is_terminal(stdout))
    return refuse("a terminal cannot show a PNG; give -o FILE");

  LoadOptions loading = load_options(options.loading);
  loading.keep_outline = true;
  const auto [chart, status] = open_chart(options.chart, loading);
  if (!chart) return status;
  const StateId root = chart->state(options.state);
  if (!root && !options.state.empty()) return refuse_state(*chart, options.state);

  const Result<std::string> picture =
      draw::render(*chart, *format, {root.index(), options.depth.value_or(no_index)});
  if (!picture) return refuse(picture.diagnostics().front().message);
  return std::max(status, write_made_from(*chart, options.output, *picture));
}

}  // namespace strata::cli
