// What `--crowd` adds: harmless fireflies that run the enemy's chart as one strata::Crowd.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sim/geometry.hpp"
#include "strata/crowd.hpp"

namespace platformer {

struct Firefly {
  Vec position;
  Vec heading;    // of length 1
  Vec to_player;  // likewise
  float distance = 0;
  float speed = 0;
  int damage = 0;
};

strata::Result<strata::Program<Firefly>> link_fireflies(const strata::Chart& enemy,
                                                        const strata::LogSink& log);

/// It reacts to the player, and has no effect on the game.
class Swarm {
 public:
  Swarm(strata::Program<Firefly> linked, std::size_t count, Vec player);

  /// Fireflies that come within `scare` of the player take a hit.
  void tick(Vec player, float scare);

  /// How long the chart and its hooks take each tick, in words.
  std::string timing() const;

  strata::Program<Firefly> program;
  std::vector<Firefly> fireflies;
  strata::Crowd<Firefly> crowd;

 private:
  int ticks_ = 0;
  double total_seconds_ = 0;
  double worst_seconds_ = 0;
};

}  // namespace platformer
