// The tutorial's program. It runs in this folder.
#include <iostream>
#include <strata/strata.hpp>
#include <string>

struct Hero {
  float stick = 0;  // -1 is left, 1 is right
  float speed = 0;
  float x = 0, y = 0, rise = 0;
};

struct Move {
  static void step(Hero& hero, float dt) { hero.x += hero.stick * hero.speed * dt; }
};

struct Fly {
  static void enter(Hero& hero) { hero.rise = 10; }
  static void step(Hero& hero, float dt) {
    hero.rise -= 45 * dt;
    hero.y += hero.rise * dt;
  }
};

int main() {
  const auto chart = strata::load_file("hero.scxml");
  std::cerr << chart.report();
  if (!chart) return 1;

  strata::Bindings<Hero> bind;
  bind.variable("stick", &Hero::stick);
  bind.variable("speed", &Hero::speed);
  bind.variable("y", &Hero::y);
  bind.behaviour<Move>("Hero");
  bind.behaviour<Fly>("Air");
  const auto program = bind.link(*chart);
  std::cerr << program.report();
  if (!program) return 1;

  Hero hero;
  strata::Machine<Hero> machine(*program);
  machine.start(hero);
  for (int frame = 0; frame < 14; ++frame) {
    hero.stick = frame >= 1 && frame < 13 ? 1 : 0;  // read your input here
    if (frame == 3) machine.send(hero, "jump");
    if (frame == 9) machine.send(hero, "dash");

    machine.step(hero, 0.1);

    const std::string track(static_cast<std::size_t>(hero.x), '.');  // draw here
    std::cout << track << (machine.active("Air") ? "^ " : "@ ") << machine.leaves().front() << '\n';
  }
}
