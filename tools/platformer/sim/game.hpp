// The whole simulation: a world, and the machines that drive it. It needs no window.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/level.hpp"
#include "sim/world.hpp"
#include "strata/machine.hpp"

namespace platformer {

inline constexpr int ticks_per_second = 60;
inline constexpr strata::Duration tick_length = 1.0 / ticks_per_second;

struct Game;

struct Programs {
  strata::Program<Player> player;
  strata::Program<Enemy> enemy;
  strata::Program<Boss> boss;
  strata::Program<Device> plate;
  strata::Program<Device> gate;
  strata::Program<Game> flow;

  /// The one that drives an object.
  const auto& of(const Player& /*object*/) const { return player; }
  const auto& of(const Enemy& /*object*/) const { return enemy; }
  const auto& of(const Boss& /*object*/) const { return boss; }
  const auto& of(const Device& device) const {
    return device.kind == Device::Kind::plate ? plate : gate;
  }
  const auto& of(const Game& /*object*/) const { return flow; }
};

/// Loads and links the charts in `folder`. `log` receives what they say as they run.
strata::Result<Programs> load_programs(const std::string& folder, const strata::LogSink& log);

/// Whether a state is active. An edited chart may lack it, which is no mistake.
bool is_in(const strata::View& machine, std::string_view state);
/// The share that remains of the cooldown on the way into a state; 0 if the chart lacks it.
double cooldown_of(const strata::View& machine, std::string_view state);

struct Game {
  Game(Programs linked, Level plan);

  /// Starts the machines, at the title screen. Attach observers first.
  void start();
  /// One fixed step, with these buttons down.
  void tick(Buttons buttons);
  /// Moves the hero's pose and the gates on, once for each frame that is drawn.
  void animate(float dt);

  bool is_alive(std::size_t enemy) const {
    return enemy_machines[enemy].status() == strata::MachineStatus::running;
  }
  bool is_boss_alive(std::size_t boss) const {
    return boss_machines[boss].status() == strata::MachineStatus::running;
  }
  /// The index of the boss that is fighting, if any is.
  std::optional<std::size_t> foe() const;
  strata::View player_view() const { return player_machine.view(world.player); }
  strata::View enemy_view(std::size_t i) const { return enemy_machines[i].view(world.enemies[i]); }
  strata::View boss_view(std::size_t i) const { return boss_machines[i].view(world.bosses[i]); }
  strata::View device_view(std::size_t i) const {
    return device_machines[i].view(world.devices[i]);
  }
  strata::View flow_view() const { return flow_machine.view(*this); }

  // What flow.scxml calls.
  void reset_level();
  void revive();

  Programs programs;
  Level level;
  World world;
  strata::Machine<Player> player_machine;
  std::vector<strata::Machine<Enemy>> enemy_machines;  // one for each of `world.enemies`
  std::vector<strata::Machine<Boss>> boss_machines;    // and so on
  std::vector<strata::Machine<Device>> device_machines;
  strata::Machine<Game> flow_machine;
  std::vector<Cue> cues;  // of the last tick

 private:
  void start_boss(std::size_t index);
};

/// Calls `visit(machine, object)` for each machine of a game, which may be const.
template <class AnyGame, class Visit>
void for_each_machine(AnyGame& game, const Visit& visit) {
  const auto visit_all = [&](auto& machines, auto& objects) {
    for (std::size_t i = 0; i < machines.size(); ++i) visit(machines[i], objects[i]);
  };
  visit(game.player_machine, game.world.player);
  visit_all(game.enemy_machines, game.world.enemies);
  visit_all(game.boss_machines, game.world.bosses);
  visit_all(game.device_machines, game.world.devices);
  visit(game.flow_machine, game);
}

/// Moves everything by one tick, and settles what touches.
void simulate(Game& game, float dt);

}  // namespace platformer
