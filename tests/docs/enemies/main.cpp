#include <iostream>
#include <strata/strata.hpp>
#include <utility>
#include <vector>

struct Vec {
  float x = 0, y = 0;
};

struct Guard {
  Vec position;
  float speed = 0;
};

int main() {
  const auto chart = strata::load_file("guard.scxml");
  std::cerr << chart.report();
  if (!chart) return 1;

  const Vec hero{2, 0};
  int hero_hp = 20;
  std::vector<std::pair<strata::Handle, strata::Message>> mail;

  strata::Bindings<Guard> bind;
  bind.variable("position", &Guard::position).variable("speed", &Guard::speed);
  bind.variable("hero", [&](const Guard&) -> const Vec& { return hero; });
  bind.function("strike", [&](Guard&, int damage) { hero_hp -= damage; });
  bind.on_step("Chase", [](Guard& guard, float dt) { guard.position.x -= guard.speed * dt; });
  bind.router([&](Guard&, strata::Handle to, strata::Message message) {
    mail.emplace_back(to, std::move(message));
  });
  const auto program = bind.link(*chart);
  std::cerr << program.report();
  if (!program) return 1;

  std::vector<Guard> guards{{{8, 0}}, {{15, 0}}, {{20, 0}}};
  strata::Crowd<Guard> crowd(*program);
  crowd.add(guards, 0, {{"sight", 10}, {"friend", strata::Handle(1)}});  // a lookout
  crowd.add(guards, 1, {{"speed", 4}});                                  // a runner
  crowd.add(guards, 2);

  for (int second = 1; second <= 7; ++second) {
    for (int frame = 0; frame < 8; ++frame) {
      crowd.step(guards, 0.125);
      for (const auto& [to, message] : std::exchange(mail, {}))
        crowd.offer(guards, crowd.member_at(to.as<std::size_t>()), message);
    }
    std::cout << "hp " << hero_hp;
    for (std::size_t i = 0; i < guards.size(); ++i)
      std::cout << ", " << crowd.view(guards, crowd.member_at(i)).leaves().front();
    std::cout << '\n';
  }
}
