// The hero's data and behaviours. What he is doing, and for how long, is in player.scxml.
#pragma once

#include "sim/body.hpp"
#include "sim/pose.hpp"
#include "strata/bindings.hpp"

namespace platformer {

struct Player : Body {
  // Tuning: the chart sets these, and its states modify them.
  float walk_speed = 0;
  float sprint_speed = 0;
  float acceleration = 0;
  float friction = 0;
  float air_acceleration = 0;

  // The controls.
  int move = 0;  // -1, 0 or 1
  bool jump_held = false;
  bool sprint_held = false;
  bool crouch_held = false;

  // The surroundings.
  int wall_side = 0;     // -1 or 1 beside a wall
  bool on_wall = false;  // and pushing against it
  bool has_headroom = true;

  int hp = 0;
  int blow = 0;  // the damage of a swing that the world has yet to feel
  Pose pose;

  void sense(const Grid& grid);
};

strata::Bindings<Player> player_bindings();

/// Adds an `update` hook to each state that has a pose.
void bind_poses(strata::Bindings<Player>& bind);

}  // namespace platformer
