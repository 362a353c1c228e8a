// Everything that changes during play, apart from the machines.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/boss.hpp"
#include "sim/device.hpp"
#include "sim/enemy.hpp"
#include "sim/player.hpp"

namespace platformer {

/// A set of buttons, one bit each.
using Buttons = unsigned;

namespace button {
inline constexpr Buttons none = 0;
inline constexpr Buttons left = 1U << 0;
inline constexpr Buttons right = 1U << 1;
inline constexpr Buttons jump = 1U << 2;
inline constexpr Buttons sprint = 1U << 3;
inline constexpr Buttons crouch = 1U << 4;
inline constexpr Buttons dash = 1U << 5;
inline constexpr Buttons attack = 1U << 6;
inline constexpr Buttons confirm = 1U << 7;
inline constexpr Buttons pause = 1U << 8;
inline constexpr Buttons restart = 1U << 9;
}  // namespace button

/// Plain data with no pointers, so a copy of it is a moment to go back to.
struct World {
  Grid grid;
  Player player;
  std::vector<Enemy> enemies;
  std::vector<Boss> bosses;
  std::vector<Device> devices;
  Vec checkpoint;
  Buttons held = button::none;
  Buttons pressed = button::none;  // since the last tick
  int coins = 0;
  int ticks = 0;  // of play
  bool at_goal = false;
};

/// Something that deserves a puff of particles.
struct Cue {
  enum class Kind : std::uint8_t { landing, splinters, shards, sparks, treasure, wound, defeat };
  Kind kind = Kind::landing;
  Vec position;
};

}  // namespace platformer
