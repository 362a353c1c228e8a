#include "sim/moment.hpp"

#include "strata/snapshot.hpp"

namespace platformer {

Moment::Moment(const Game& game) : world(game.world) {
  strata::snapshot(game.player_machine, player);
  strata::snapshot(game.flow_machine, flow);
  for (const auto& machine : game.enemy_machines) strata::snapshot(machine, enemies.emplace_back());
}

void Moment::restore(Game& game) const {
  game.world = world;
  game.cues.clear();
  strata::restore(game.player_machine, game.world.player, player);
  strata::restore(game.flow_machine, game, flow);
  for (std::size_t i = 0; i < enemies.size(); ++i)
    strata::restore(game.enemy_machines[i], game.world.enemies[i], enemies[i]);
}

}  // namespace platformer
