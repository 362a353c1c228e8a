// An enemy's data and behaviours. Its decisions are in enemy.scxml.
#pragma once

#include <cstdint>

#include "sim/body.hpp"
#include "strata/bindings.hpp"
#include "strata/machine.hpp"

namespace platformer {

enum class Breed : std::uint8_t { beetle, hound, brute };

struct Enemy : Body {
  Breed breed = Breed::beetle;
  float speed = 0;
  int damage = 0;

  float distance = 0;    // to the player, if he is at about the same height
  int player_side = 0;   // -1 when he is to the left, 0 when right here
  bool blocked = false;  // by a wall, a drop or spikes

  void sense(const Grid& grid, Vec player);
};

strata::Bindings<Enemy> enemy_bindings();

/// Starts the machine with the archetype of a breed.
void hatch(strata::Machine<Enemy>& machine, Enemy& enemy, Breed breed);

}  // namespace platformer
