// One JSON file that holds the world and a Strata save of each machine.
#pragma once

#include <string>

#include "sim/game.hpp"

namespace platformer {

/// Each returns what to tell the player. A failure leaves both the game and the file as they were.
std::string quick_save(const Game& game, const std::string& path);
std::string quick_load(Game& game, const std::string& path);

}  // namespace platformer
