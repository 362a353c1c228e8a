#include "sim/level.hpp"

#include <array>
#include <cstdint>
#include <sstream>
#include <utility>

#include "strata/load.hpp"

namespace platformer {
namespace {

constexpr std::string_view tile_letters = " #X%<|^o+*!F";
constexpr std::string_view breed_letters = "ehb";  // in the order of Breed
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
// Far from the origin, a float is too coarse for collisions.
constexpr std::size_t largest_side = 2000;

struct Row {
  std::uint32_t line = 0;
  std::string text;
};

struct Lines {
  std::vector<Row> rows;
  std::array<std::string, 10> signs;
};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
std::size_t digit_value(char digit) { return static_cast<std::size_t>(digit - '0'); }

Lines sort_lines(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  Lines lines;
  std::istringstream stream{std::string(text)};
  std::uint32_t number = 0;
  for (std::string line; std::getline(stream, line);) {
    ++number;
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (line.size() > 2 && is_digit(line[0]) && line[1] == ':') {
      lines.signs[digit_value(line[0])] = line.substr(line.find_first_not_of(" \t", 2));
    } else if (!line.starts_with(';')) {
      lines.rows.push_back({number, line});
    }
  }
  while (!lines.rows.empty() && lines.rows.back().text.empty()) lines.rows.pop_back();
  return lines;
}

std::vector<strata::Diagnostic> refuse(std::string_view file, std::string message,
                                       std::uint32_t line = 0, std::uint32_t column = 0) {
  return {{.file = std::string(file),
           .line = line,
           .column = column,
           .code = "bad-level",
           .message = std::move(message)}};
}

/// The tiles of a column that touch are one gate.
void add_gate_tile(std::vector<Device>& devices, const Box& tile) {
  for (Device& device : devices) {
    if (device.kind != Device::Kind::gate || !device.area.overlaps(tile.moved({0, -1}))) continue;
    device.area.bottom = tile.bottom;
    return;
  }
  devices.push_back({.kind = Device::Kind::gate, .area = tile});
}

}  // namespace

strata::Handle Level::gate_after(float x) const {
  strata::Handle nearest;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (devices[i].kind != Device::Kind::gate || devices[i].area.left < x) continue;
    if (!nearest || devices[i].area.left < devices[nearest.as<std::size_t>()].area.left)
      nearest = strata::Handle(i);
  }
  return nearest;
}

strata::Result<Level> parse_level(std::string_view text, std::string_view file) {
  const Lines lines = sort_lines(text);
  std::size_t width = 0;
  for (const Row& row : lines.rows) width = std::max(width, row.text.size());
  if (std::max(width, lines.rows.size()) > largest_side)
    return refuse(file, "a level is at most " + std::to_string(largest_side) + " tiles each way");

  Level level;
  Grid& grid = level.grid;
  grid.columns = static_cast<int>(width);
  int starts = 0;
  for (const Row& row : lines.rows) {
    for (std::uint32_t column = 0; column < width; ++column) {
      const char letter = column < row.text.size() ? row.text[column] : ' ';
      const bool is_tile = tile_letters.find(letter) != std::string_view::npos;
      const Vec feet = Cell{static_cast<int>(column), grid.rows}.feet();
      grid.tiles += is_tile ? letter : ' ';
      if (letter == 'P') {
        level.start = feet;
        ++starts;
      } else if (breed_letters.find(letter) != std::string_view::npos) {
        level.enemies.push_back({feet, static_cast<Breed>(breed_letters.find(letter))});
      } else if (letter == 'W') {
        level.bosses.push_back(feet);
      } else if (letter == '_') {
        level.devices.push_back({.area = standing_box(feet, tile_size, 6)});
      } else if (letter == '|') {
        add_gate_tile(level.devices, standing_box(feet, tile_size, tile_size));
      } else if (is_digit(letter)) {
        level.signs.push_back({feet, lines.signs[digit_value(letter)]});
      } else if (!is_tile) {
        return refuse(file,
                      "not a tile; use a space, a digit or one of PehbW_" +
                          std::string(tile_letters.substr(1)),
                      row.line, column + 1);
      }
    }
    ++grid.rows;
  }
  if (starts != 1) return refuse(file, "a level needs exactly one start, P");
  return level;
}

strata::Result<Level> load_level(const std::string& folder) {
  const std::string file = folder + "/level.txt";
  const strata::Asset asset = strata::folder_resolver(folder)("level.txt", file);
  if (asset.error.empty()) return parse_level(asset.bytes, file);
  return std::vector<strata::Diagnostic>{
      {.file = file, .code = "unreadable-file", .message = asset.error}};
}

}  // namespace platformer
