// The whole simulation: a world, and the machines that drive it. It needs no window.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/level.hpp"
#include "sim/world.hpp"
#include "strata/machine.hpp"

namespace platformer {

inline constexpr int ticks_per_second = 60;
inline constexpr strata::Duration tick_length = 1.0 / ticks_per_second;

inline constexpr const char* player_file = "player.scxml";
inline constexpr const char* enemy_file = "enemy.scxml";
inline constexpr const char* flow_file = "flow.scxml";

struct Game;

struct Programs {
  strata::Program<Player> player;
  strata::Program<Enemy> enemy;
  strata::Program<Game> flow;
};

/// Loads and links the three charts in `folder`. `log` receives what they say as they run.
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
  /// Moves the hero's pose on, once for each frame that is drawn.
  void animate(float dt);

  bool is_alive(std::size_t enemy) const {
    return enemy_machines[enemy].status() == strata::MachineStatus::running;
  }
  strata::View player_view() const { return player_machine.view(world.player); }
  strata::View enemy_view(std::size_t i) const { return enemy_machines[i].view(world.enemies[i]); }
  strata::View flow_view() const { return flow_machine.view(*this); }

  // What flow.scxml calls.
  void reset_level();
  void revive();

  Programs programs;
  Level level;
  World world;
  strata::Machine<Player> player_machine;
  std::vector<strata::Machine<Enemy>> enemy_machines;  // one for each of `world.enemies`
  strata::Machine<Game> flow_machine;
  std::vector<Cue> cues;  // of the last tick
};

/// Moves the player and the enemies by one tick, and settles what they touch.
void simulate(Game& game, float dt);

}  // namespace platformer
