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

/// Links charts, and gathers what is wrong with any of them.
struct Linker {
  std::string folder;
  strata::LogSink log;
  std::vector<strata::Diagnostic> problems;

  template <class T>
  std::optional<T> keep(strata::Result<T> result) {
    problems.insert(problems.end(), result.diagnostics().begin(), result.diagnostics().end());
    return result ? std::optional(*std::move(result)) : std::nullopt;
  }

  /// A program for each chart, unless there are errors.
  template <class T>
  std::vector<strata::Program<T>> link(const strata::Bindings<T>& bindings,
                                       std::initializer_list<const char*> names) {
    std::vector<strata::Chart> charts;
    for (const char* name : names)
      if (const auto chart = keep(strata::load_file(folder + '/' + name))) charts.push_back(*chart);
    // A designer may delete a state that has a behaviour.
    return keep(bindings.link_all(charts, {.log = log, .allow_unused_bindings = true}))
        .value_or(std::vector<strata::Program<T>>());
  }
};

}  // namespace

strata::Result<Programs> load_programs(const std::string& folder, const strata::LogSink& log) {
  Linker linker{folder, log};
  const auto player = linker.link(player_bindings(), {"player.scxml"});
  const auto enemy = linker.link(enemy_bindings(), {"enemy.scxml"});
  const auto boss = linker.link(boss_bindings(), {"boss.scxml"});
  const auto devices = linker.link(device_bindings(), {"plate.scxml", "gate.scxml"});
  const auto flow = linker.link(flow_bindings(), {"flow.scxml"});
  if (strata::has_errors(linker.problems)) return linker.problems;
  return {Programs{player[0], enemy[0], boss[0], devices[0], devices[1], flow[0]}, linker.problems};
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
  for (Boss& boss : world.bosses) boss.previous = boss.position;

  if (world.pressed & button::confirm) flow_machine.send(*this, "confirm");
  if (world.pressed & button::pause) flow_machine.send(*this, "pause");
  if (world.pressed & button::restart) flow_machine.send(*this, "restart");
  flow_machine.step(*this, tick_length);
}

void Game::animate(float dt) {
  player_machine.update(world.player, dt);
  for (std::size_t i = 0; i < world.devices.size(); ++i)
    device_machines[i].update(world.devices[i], dt);
}

std::optional<std::size_t> Game::foe() const {
  for (std::size_t i = 0; i < world.bosses.size(); ++i)
    if (is_in(boss_view(i), "Fight")) return i;
  return std::nullopt;
}

void Game::reset_level() {
  player_machine.stop(world.player);
  world = {
      .grid = level.grid, .devices = level.devices, .checkpoint = level.start, .held = world.held};
  enemy_machines.clear();
  for (const Nest& nest : level.enemies) {
    Enemy& enemy = world.enemies.emplace_back();
    enemy.place(nest.feet);
    strata::Machine<Enemy>& machine = enemy_machines.emplace_back(programs.enemy);
    machine.seed(world.enemies.size());
    hatch(machine, enemy, nest.breed);
  }
  device_machines.clear();
  for (Device& device : world.devices) {
    strata::Machine<Device>& machine = device_machines.emplace_back(programs.of(device));
    if (device.kind == Device::Kind::plate) {
      machine.start(device, {{"gate", level.gate_after(device.area.right)}});
    } else {
      machine.start(device);
    }
  }
  boss_machines.clear();
  for (std::size_t i = 0; i < level.bosses.size(); ++i) {
    world.bosses.emplace_back();
    boss_machines.emplace_back(programs.boss);
    start_boss(i);
  }
  revive();
}

void Game::revive() {
  player_machine.stop(world.player);
  world.player = {};
  world.player.place(world.checkpoint);
  player_machine.start(world.player);
  for (std::size_t i = 0; i < world.bosses.size(); ++i)
    if (is_boss_alive(i)) start_boss(i);
}

void Game::start_boss(std::size_t index) {
  Boss& boss = world.bosses[index];
  strata::Machine<Boss>& machine = boss_machines[index];
  machine.stop(boss);
  boss = Boss(level.grid, level.bosses[index]);
  // No two tries at the fight are alike, and a replay of the same buttons still is.
  machine.seed(static_cast<std::uint64_t>(world.ticks));
  machine.start(boss, {{"position", boss.position}, {"gate", level.gate_after(boss.position.x)}});
}

}  // namespace platformer
