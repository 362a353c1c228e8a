// An enemy's data and behaviours. Its decisions are in enemy.scxml.
#pragma once

#include "sim/body.hpp"
#include "strata/bindings.hpp"

namespace platformer {

struct Enemy : Body {
  float speed = 0;
  int damage = 0;

  float distance = 0;    // to the player, if he is at about the same height
  int player_side = 0;   // -1 when he is to the left, 0 when right here
  bool blocked = false;  // by a wall, a drop or spikes

  void sense(const Grid& grid, Vec player);
};

strata::Bindings<Enemy> enemy_bindings();

}  // namespace platformer
