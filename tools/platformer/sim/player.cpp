#include "sim/player.hpp"

namespace platformer {
namespace {

/// Turns the way the player points, and makes for `speed` in that direction.
void steer(Player& player, float speed, float change) {
  if (player.move != 0) player.facing = player.move;
  player.velocity.x = approach(player.velocity.x, static_cast<float>(player.move) * speed, change);
}

struct Walk {
  static void step(Player& player, float dt) {
    const float rate = player.move != 0 ? player.acceleration : player.friction;
    steer(player, player.walk_speed, rate * dt);
  }
};

struct Sprint {
  static void step(Player& player, float dt) {
    steer(player, player.sprint_speed, player.acceleration * dt);
  }
};

struct Coast {
  static void step(Player& player, float dt) {
    player.velocity.x = approach(player.velocity.x, 0, player.friction * dt);
  }
};

/// Keeps the speed of a run-up for as long as the player points that way.
struct Airborne {
  static void step(Player& player, float dt) {
    const float momentum = player.velocity.x * static_cast<float>(player.move);
    steer(player, std::max(player.walk_speed, momentum), player.air_acceleration * dt);
  }
};

}  // namespace

void Player::sense(const Grid& grid) {
  // A few pixels of slack make wall jumps forgiving. The ends of the level give no grip.
  const auto grips = [&](float side) {
    const Cell cell = cell_at(centre() + Vec{side * (width / 2 + 5), 0});
    return grid.has_column(cell.column) && is_solid(grid.at(cell));
  };
  wall_side = grips(1) ? 1 : (grips(-1) ? -1 : 0);
  on_wall = wall_side != 0 && wall_side == move;
  has_headroom = !grid.blocks(standing_box(position, width, tallest_body));
}

strata::Bindings<Player> player_bindings() {
  strata::Bindings<Player> bind;
  bind.variable("walk_speed", &Player::walk_speed)
      .variable("sprint_speed", &Player::sprint_speed)
      .variable("acceleration", &Player::acceleration)
      .variable("friction", &Player::friction)
      .variable("air_acceleration", &Player::air_acceleration)
      .variable("gravity", &Player::gravity)
      .variable("fall_speed", &Player::fall_speed)
      .variable("height", &Player::height)
      .variable("move", &Player::move)
      .variable("jump_held", &Player::jump_held)
      .variable("sprint_held", &Player::sprint_held)
      .variable("crouch_held", &Player::crouch_held)
      .variable("velocity", &Player::velocity)
      .variable("facing", &Player::facing)
      .variable("on_floor", &Player::on_floor)
      .variable("on_wall", &Player::on_wall)
      .variable("wall_side", &Player::wall_side)
      .variable("hp", &Player::hp);

  bind.function("can_stand", [](const Player& player) { return player.has_headroom; });
  bind.function("strike", [](Player& player, int damage) { player.blow = damage; });

  bind.behaviour<Walk>("Idle").behaviour<Walk>("Run").behaviour<Walk>("CrouchIdle");
  bind.behaviour<Sprint>("Sprint");
  bind.behaviour<Coast>("Slide").behaviour<Coast>("Stun");
  bind.behaviour<Airborne>("Airborne");
  bind_poses(bind);
  return bind;
}

}  // namespace platformer
