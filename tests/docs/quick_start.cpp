// The README's program. It runs in charts/examples.
#include <iostream>
#include <strata/strata.hpp>

struct Player {
  float height = 0, speed = 0;
};

int main() {
  const auto chart = strata::load_file("jumper.scxml");
  if (!chart) return std::cerr << chart.report(), 1;

  strata::Bindings<Player> bind;
  bind.variable("height", &Player::height);
  bind.on_enter("Air", [](Player& p) { p.speed = 5; });
  bind.on_step("Air", [](Player& p, float dt) { p.height += (p.speed -= 10 * dt) * dt; });
  const auto program = bind.link(*chart);
  if (!program) return std::cerr << program.report(), 1;

  Player player;
  strata::Machine<Player> machine(*program);
  machine.start(player);
  machine.send(player, "jump");
  while (machine.active("Air")) machine.step(player, 1.0 / 60);
  std::cout << "landed after " << machine.time().seconds() << " s\n";
}
