#include "sim/game.hpp"

#include <utility>

#include "strata/load.hpp"

namespace platformer {
namespace {

strata::Bindings<Game> flow_bindings() {
  strata::Bindings<Game> bind;
  bind.variable("hp", [](const Game& game) -> const int& { return game.world.player.hp; });
  bind.variable("at_goal", [](const Game& game) -> const bool& { return game.world.at_goal; });
  bind.function("reset_level", &Game::reset_level);
  bind.function("revive", &Game::revive);
  bind.on_step("Simulate", [](Game& game, float dt) { simulate(game, dt); });
  return bind;
}

template <class T>
strata::Result<strata::Program<T>> link_file(const std::string& path,
                                             const strata::Bindings<T>& bindings,
                                             const strata::LogSink& log) {
  const auto chart = strata::load_file(path);
  if (!chart) return chart.diagnostics();
  // A designer may delete a state that has a behaviour.
  return bindings.link(*chart, {.log = log, .allow_unused_bindings = true});
}

}  // namespace

strata::Result<Programs> load_programs(const std::string& folder, const strata::LogSink& log) {
  const auto player = link_file(folder + '/' + player_file, player_bindings(), log);
  const auto enemy = link_file(folder + '/' + enemy_file, enemy_bindings(), log);
  const auto flow = link_file(folder + '/' + flow_file, flow_bindings(), log);
  std::vector<strata::Diagnostic> problems;
  for (const auto* some : {&player.diagnostics(), &enemy.diagnostics(), &flow.diagnostics()})
    problems.insert(problems.end(), some->begin(), some->end());
  if (!player || !enemy || !flow) return problems;
  return {Programs{*player, *enemy, *flow}, problems};
}

bool is_in(const strata::View& machine, std::string_view state) {
  const strata::StateId id = machine.chart().state(state);
  return id && machine.active(id);
}

double cooldown_of(const strata::View& machine, std::string_view state) {
  const strata::StateId id = machine.chart().state(state);
  return id ? machine.cooldown(id).fraction() : 0;
}

Game::Game(Programs linked, Level plan)
    : programs(std::move(linked)),
      level(std::move(plan)),
      player_machine(programs.player),
      flow_machine(programs.flow) {}

void Game::start() {
  reset_level();
  flow_machine.start(*this);
}

void Game::tick(Buttons buttons) {
  cues.clear();
  world.pressed = buttons & ~world.held;
  world.held = buttons;
  // Bodies that stay where they are must not be drawn gliding.
  world.player.previous = world.player.position;
  for (Enemy& enemy : world.enemies) enemy.previous = enemy.position;

  if (world.pressed & button::confirm) flow_machine.send(*this, "confirm");
  if (world.pressed & button::pause) flow_machine.send(*this, "pause");
  if (world.pressed & button::restart) flow_machine.send(*this, "restart");
  flow_machine.step(*this, tick_length);
}

void Game::animate(float dt) { player_machine.update(world.player, dt); }

void Game::reset_level() {
  player_machine.stop(world.player);
  world = {.grid = level.grid, .checkpoint = level.start, .held = world.held};
  enemy_machines.clear();
  for (const Vec feet : level.enemies) {
    Enemy& enemy = world.enemies.emplace_back();
    enemy.width = 26;
    enemy.place(feet);
    strata::Machine<Enemy>& machine = enemy_machines.emplace_back(programs.enemy);
    machine.seed(world.enemies.size());
    machine.start(enemy);
  }
  revive();
}

void Game::revive() {
  player_machine.stop(world.player);
  world.player = {};
  world.player.place(world.checkpoint);
  player_machine.start(world.player);
}

}  // namespace platformer
