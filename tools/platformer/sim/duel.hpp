// How the built-in script fights a boss: it reacts to what a player could see.
#pragma once

#include "sim/game.hpp"

namespace platformer {

/// The buttons to hold for the next tick.
Buttons duel(const Game& game, std::size_t index);

}  // namespace platformer
