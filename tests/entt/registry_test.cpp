// The way to keep machines in an EnTT registry that docs/embedding.md describes.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <entt/entity/registry.hpp>
#include <optional>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

struct Enemy {
  static constexpr auto in_place_delete = true;  // EnTT then never moves one

  explicit Enemy(const strata::Program<Enemy>& program) : machine(program) {}

  strata::Machine<Enemy> machine;
  entt::entity victim = entt::null;
  int meals = 0;
};

TEST(EnTT, HooksMayCreateAndDestroyEntities) {
  entt::registry registry;
  std::optional<Program<Enemy>> program;
  const auto spawn = [&] {
    const entt::entity entity = registry.create();
    Enemy& enemy = registry.emplace<Enemy>(entity, *program);
    enemy.machine.start(enemy);
    return entity;
  };
  Bindings<Enemy> bind;
  bind.variable("victim", &Enemy::victim).variable("meals", &Enemy::meals);
  bind.on_enter("Eat", [&](Enemy& enemy) {
    registry.destroy(enemy.victim);
    for (int born = 0; born < 3000; ++born) spawn();
  });
  program = value_of(bind.link(chart_of(
      R"(<datamodel><data id="victim" game:type="int"/><data id="meals" expr="0"/></datamodel>
    <state id="Idle"><transition event="eat" target="Eat"><script>victim = _event.data.who</script></transition></state>
    <state id="Eat"><transition game:after="1s" target="Idle"/><state id="Chew"><onentry><script>meals += 1</script></onentry></state></state>)")));

  const entt::entity prey = spawn();
  const entt::entity hunter = spawn();
  auto& own = registry.get<Enemy>(hunter);
  EXPECT_EQ(own.machine.send(own, "eat", {{"who", entt::to_integral(prey)}}), Outcome::ok);
  const double dt = 1;
  for (auto [entity, enemy] : registry.view<Enemy>().each()) enemy.machine.step(enemy, dt);

  EXPECT_FALSE(registry.valid(prey));
  EXPECT_EQ(registry.get<Enemy>(hunter).meals, 1);
  EXPECT_TRUE(registry.get<Enemy>(hunter).machine.active("Idle"));
}

}  // namespace
}  // namespace strata::test
