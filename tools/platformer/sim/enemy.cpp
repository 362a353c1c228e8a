#include "sim/enemy.hpp"

namespace platformer {
namespace {

constexpr float out_of_sight = 1000;

struct Advance {
  static void step(Enemy& enemy, float /*dt*/) {
    enemy.velocity.x = enemy.blocked ? 0 : enemy.forward() * enemy.speed;
  }
};

/// Walks toward the player if `Side` is 1, and away from him if it is -1.
template <int Side>
struct Follow {
  static void step(Enemy& enemy, float dt) {
    const int wanted = Side * enemy.player_side;
    if (wanted != -enemy.facing) return Advance::step(enemy, dt);
    // It has not yet looked where it would tread.
    enemy.facing = wanted;
    enemy.velocity.x = 0;
  }
};

struct Halt {
  static void step(Enemy& enemy, float /*dt*/) { enemy.velocity.x = 0; }
};

}  // namespace

void Enemy::sense(const Grid& grid, Vec player) {
  const Vec offset = player - position;
  distance = std::abs(offset.y) < 2.5F * tile_size ? length(offset) : out_of_sight;
  player_side = offset.x < 0 ? -1 : 1;
  if (std::abs(offset.x) < width / 2) player_side = 0;

  const Vec toe = position + Vec{forward() * (width / 2 + 6), -1};
  const Tile ahead = grid.at(cell_at(toe));
  blocked = is_solid(ahead) || ahead == Tile::spikes ||
            (on_floor && !is_solid(grid.at(cell_at(toe + Vec{0, 2}))));
}

strata::Bindings<Enemy> enemy_bindings() {
  strata::Bindings<Enemy> bind;
  bind.enumeration("Breed",
                   {{"beetle", Breed::beetle}, {"hound", Breed::hound}, {"brute", Breed::brute}});
  bind.variable("breed", &Enemy::breed)
      .variable("width", &Enemy::width)
      .variable("height", &Enemy::height)
      .variable("speed", &Enemy::speed)
      .variable("damage", &Enemy::damage)
      .variable("distance", &Enemy::distance)
      .variable("blocked", &Enemy::blocked);
  bind.function("turn_around", [](Enemy& enemy) {
    enemy.facing = -enemy.facing;
    enemy.blocked = true;  // until it has looked
  });
  bind.behaviour<Advance>("Advance").behaviour<Halt>("Halt");
  bind.behaviour<Follow<1>>("Pursue").behaviour<Follow<-1>>("Retreat");
  return bind;
}

void hatch(strata::Machine<Enemy>& machine, Enemy& enemy, Breed breed) {
  // clang-format off
  if (breed == Breed::hound) {
    machine.start(enemy, {{"breed", breed}, {"width", 30}, {"height", 19}, {"hp", 2}, {"nerve", 1},
                          {"speed", 90}, {"sight", 260}, {"reach", 120}, {"windup", 0.35}});
  } else if (breed == Breed::brute) {
    machine.start(enemy, {{"breed", breed}, {"width", 42}, {"height", 38}, {"hp", 8}, {"nerve", 0},
                          {"speed", 36}, {"poise", 1}, {"windup", 0.7}});
  } else {
    machine.start(enemy);
  }
  // clang-format on
}

}  // namespace platformer
