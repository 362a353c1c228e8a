// A level as its file describes it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/grid.hpp"
#include "strata/diagnostic.hpp"

namespace platformer {

struct Sign {
  Vec position;
  std::string text;
};

struct Level {
  Grid grid;
  Vec start;
  std::vector<Vec> enemies;
  std::vector<Sign> signs;
};

/// A line is a comment (`; text`), the text of a sign (`1: text`), or else a row of tiles.
strata::Result<Level> parse_level(std::string_view text, std::string_view file);

/// Reads level.txt in `folder`.
strata::Result<Level> load_level(const std::string& folder);

}  // namespace platformer
