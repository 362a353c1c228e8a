// Gravity and collisions.
#pragma once

#include "sim/grid.hpp"

namespace platformer {

/// No body is taller, so whatever has this much room can stand.
inline constexpr float tallest_body = 60;

struct Body {
  Vec position;  // of the middle of its feet
  Vec previous;  // a tick ago, so that drawing can glide between ticks
  Vec velocity;
  float width = 20;
  float height = 24;
  float gravity = 980;
  float fall_speed = 700;
  int facing = 1;  // -1 is left
  bool on_floor = true;

  Box box() const { return standing_box(position, width, within(height, 8, tallest_body)); }
  Vec centre() const { return {position.x, (box().top + position.y) / 2}; }
  float forward() const { return static_cast<float>(facing); }

  void place(Vec feet) {
    position = previous = feet;
    velocity = {};
  }
  /// Applies gravity and velocity, and stops at solid tiles.
  void travel(const Grid& grid, float dt);
};

}  // namespace platformer
