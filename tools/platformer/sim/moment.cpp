#include "sim/moment.hpp"

#include "strata/snapshot.hpp"

namespace platformer {

Moment::Moment(const Game& game) : world(game.world) {
  for_each_machine(game, [&](const auto& machine, const auto& /*object*/) {
    strata::snapshot(machine, machines.emplace_back());
  });
}

void Moment::restore(Game& game) const {
  game.world = world;
  game.cues.clear();
  auto next = machines.begin();
  for_each_machine(game,
                   [&](auto& machine, auto& object) { strata::restore(machine, object, *next++); });
}

}  // namespace platformer
