// How the hero looks. Only `update` hooks write it, and nothing in the simulation reads it.
#pragma once

#include <cstdint>

#include "sim/geometry.hpp"

namespace platformer {

/// Joints relative to the feet, facing right.
struct Skeleton {
  Vec hip{0, -17};
  Vec neck{1, -31};
  Vec front_foot{5, 0};
  Vec back_foot{-5, 0};
  Vec front_hand{6, -18};
  Vec back_hand{-5, -18};
  Vec blade{-12, -10};  // from the front hand to the sword's tip
};

/// What is drawn besides the figure.
enum class Flair : std::uint8_t {
  none,
  dust,
  spin,
  sparks,
  streak,
  chop,
  lift,
  thrust,
  pain,
  stars
};

struct Pose {
  Skeleton skeleton;
  Flair flair = Flair::none;
  float age = 0;  // seconds in the state that chose it
};

}  // namespace platformer
