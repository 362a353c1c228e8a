// Rewinding: a copy of the world, and a snapshot of each machine.
#pragma once

#include <cstddef>
#include <vector>

#include "sim/game.hpp"

namespace platformer {

struct Moment {
  using Snapshot = std::vector<std::byte>;

  explicit Moment(const Game& game);
  /// `game` must have the same level and charts as the one that this was taken from.
  void restore(Game& game) const;

  World world;
  std::vector<Snapshot> machines;
};

}  // namespace platformer
