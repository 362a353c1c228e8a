// The boss's data and behaviours. Its decisions are in boss.scxml and attack.scxml.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/body.hpp"
#include "sim/letter.hpp"
#include "strata/bindings.hpp"

namespace platformer {

/// It hurts the hero, and ends at the first solid tile.
struct Shot {
  enum class Kind : std::uint8_t { wave, rock };

  Kind kind = Kind::wave;
  Vec position;  // of the middle of its lower edge
  Vec velocity;

  Box box() const { return standing_box(position, 20, 22); }
};

struct Boss : Body {
  Boss() = default;
  /// Its lair reaches from `feet` to the nearest solid tile on each side.
  Boss(const Grid& grid, Vec feet);

  float speed = 0;
  int hp = 0;
  int max_hp = 0;
  int damage = 0;
  bool exposed = false;
  Vec hero;
  Box lair;
  std::vector<Shot> shots;
  Outbox outbox;

  /// Moves it and its shots. An open gate does not let it out.
  void move(const Grid& grid, float dt);
};

strata::Bindings<Boss> boss_bindings();

}  // namespace platformer
