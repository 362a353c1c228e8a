#include "sim/boss.hpp"

namespace platformer {
namespace {

constexpr float favourite_gap = 110;
constexpr float rock_gravity = 520;
constexpr std::size_t most_shots = 100;  // an edited chart may shoot without end

struct KeepDistance {
  static void step(Boss& boss, float /*dt*/) {
    const float offset = boss.hero.x - boss.position.x;
    boss.facing = offset < 0 ? -1 : 1;
    const float urge = within((std::abs(offset) - favourite_gap) / 20, -2, 1);
    boss.velocity.x = boss.forward() * boss.speed * urge;
  }
};

void shoot(Boss& boss, Shot::Kind kind, Vec from, Vec velocity) {
  const Box& lair = boss.lair;
  if (boss.shots.size() == most_shots) return;
  from = {within(from.x, lair.left, lair.right), within(from.y, lair.top, lair.bottom)};
  velocity = {within(velocity.x, -1000, 1000), within(velocity.y, -1000, 1000)};
  boss.shots.push_back({kind, from, velocity});
}

}  // namespace

Boss::Boss(const Grid& grid, Vec feet) : lair{feet.x, 0, feet.x, feet.y} {
  width = 64;
  height = 54;
  place(feet);
  const auto is_free = [&](float x) { return !grid.blocks(box().moved({x - feet.x, 0})); };
  while (is_free(lair.left - 1)) --lair.left;
  while (is_free(lair.right + 1)) ++lair.right;
}

void Boss::move(const Grid& grid, float dt) {
  travel(grid, dt);
  position.x = within(position.x, lair.left, lair.right);
  for (Shot& shot : shots) {
    if (shot.kind == Shot::Kind::rock) shot.velocity.y += rock_gravity * dt;
    shot.position = shot.position + shot.velocity * dt;
  }
}

strata::Bindings<Boss> boss_bindings() {
  strata::Bindings<Boss> bind;
  bind.variable("speed", &Boss::speed)
      .variable("hp", &Boss::hp)
      .variable("max_hp", &Boss::max_hp)
      .variable("damage", &Boss::damage)
      .variable("exposed", &Boss::exposed)
      .variable("position", &Boss::position)
      .variable("velocity", &Boss::velocity)
      .variable("facing", &Boss::facing)
      .variable("on_floor", &Boss::on_floor)
      .variable("hero", &Boss::hero);
  bind.enumeration("Shot", {{"wave", Shot::Kind::wave}, {"rock", Shot::Kind::rock}});
  bind.function("shoot", shoot);
  bind.behaviour<KeepDistance>("KeepDistance");
  bind.router(post<Boss>);
  return bind;
}

}  // namespace platformer
