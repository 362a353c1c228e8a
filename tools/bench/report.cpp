#include "report.hpp"

#include <array>
#include <cmath>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string_view>

namespace bench {
namespace {

std::string hex(std::uint64_t checksum) {
  std::ostringstream text;
  text << std::hex << std::setw(16) << std::setfill('0') << checksum;
  return text.str();
}

constexpr std::array<std::string_view, 7> plotted{
    "watchman-crowd",  "watchman-machines", "watchman-events", "events-random",
    "events-periodic", "crowd-10000",       "crowd-1000000"};
constexpr int bar_left = 250;
constexpr int bar_pitch = 18;

// Logarithmic, from a quarter of the switch's time.
double bar_length(double ratio) { return 42 * std::log2(std::max(ratio * 4, 1.0)); }

}  // namespace

void print_text(std::ostream& out, const Row& row) {
  out << std::fixed << std::setprecision(2) << std::left << std::setw(21) << row.workload
      << std::setw(17) << row.engine << std::right << std::setw(10) << row.best.ns << " ns"
      << std::setw(9) << row.ratio << "x  " << hex(row.best.checksum);
  if (row.best.worst_ns > 0)
    out << "  frame " << row.best.mean_ns / 1000 << " us, worst " << row.best.worst_ns / 1000;
  if (row.best.bytes > 0) out << "  " << std::setprecision(1) << row.best.bytes << " bytes";
  out << std::endl;
}

void print_json(std::ostream& out, const Row& row) {
  nlohmann::ordered_json line{{"workload", row.workload},
                              {"engine", row.engine},
                              {"ns", row.best.ns},
                              {"checksum", hex(row.best.checksum)},
                              {"ratio", row.ratio}};
  if (row.best.worst_ns > 0)
    line.update({{"mean_frame_ns", row.best.mean_ns}, {"worst_frame_ns", row.best.worst_ns}});
  if (row.best.bytes > 0) line["bytes"] = row.best.bytes;
  out << line << std::endl;
}

void print_plot(std::ostream& out, std::span<const Row> rows) {
  std::ostringstream bars;
  int y = 44;
  for (const std::string_view workload : plotted) {
    bars << "<text x='12' y='" << y + 12 << "' font-weight='bold'>" << workload << "</text>\n";
    for (const Row& row : rows) {
      if (row.workload != workload) continue;
      const double length = bar_length(row.ratio);
      bars << std::fixed << std::setprecision(row.ratio < 10 ? 2 : 0) << "<text x='" << bar_left - 8
           << "' y='" << y + 12 << "' text-anchor='end'>" << row.engine << "</text><rect x='"
           << bar_left << "' y='" << y << "' width='" << length << "' height='14' fill='"
           << (row.engine == "strata" ? "#d9622b" : "#9aa5b1") << "'/><text x='"
           << bar_left + length + 6 << "' y='" << y + 12 << "'>" << row.ratio << "</text>\n";
      y += bar_pitch;
    }
    y += bar_pitch;
  }
  out << "<svg xmlns='http://www.w3.org/2000/svg' width='820' height='" << y
      << "' font-family='sans-serif' font-size='12'>\n"
      << "<rect width='100%' height='100%' fill='white'/>\n"
      << "<text x='12' y='22' font-size='14'>Time as a multiple of a hand-written switch's "
         "(logarithmic; shorter is better)</text>\n"
      << "<path d='M" << bar_left + bar_length(1) << " 36V" << y - 12 << "' stroke='#d0d5da'/>\n"
      << bars.str() << "</svg>\n";
}

}  // namespace bench
