// The built-in input script: a run through the level that uses every move.
#pragma once

#include <cstddef>

#include "sim/game.hpp"

namespace platformer {

class Autoplay {
 public:
  /// The buttons to hold for the next tick.
  Buttons next(const Game& game);
  /// Whether the script has run out, or has given up on a chart or a level that it does not fit.
  bool finished() const;

 private:
  std::size_t line_ = 0;
  int ticks_ = 0;   // spent on that line
  int fought_ = 0;  // ticks
};

}  // namespace platformer
