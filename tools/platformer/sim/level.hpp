// A level as its file describes it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/device.hpp"
#include "sim/enemy.hpp"
#include "strata/diagnostic.hpp"

namespace platformer {

struct Sign {
  Vec position;
  std::string text;
};

struct Nest {
  Vec feet;
  Breed breed = Breed::beetle;
};

struct Level {
  Grid grid;
  Vec start;
  std::vector<Nest> enemies;
  std::vector<Vec> bosses;
  std::vector<Device> devices;
  std::vector<Sign> signs;

  /// The nearest gate to the right of a place, or null.
  strata::Handle gate_after(float x) const;
};

/// A line is a comment (`; text`), the text of a sign (`1: text`), or else a row of tiles.
strata::Result<Level> parse_level(std::string_view text, std::string_view file);

/// Reads level.txt in `folder`.
strata::Result<Level> load_level(const std::string& folder);

}  // namespace platformer
