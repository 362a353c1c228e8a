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

struct Bat {
  entt::entity self = entt::null;
  Handle friend_of;
  float flown = 0;
};

TEST(EnTT, ACrowdRunsOnPagedStorageAndFollowsSwapAndPop) {
  entt::registry registry;
  auto& storage = registry.storage<Bat>();
  const auto bats = [&] { return strata::paged<ENTT_PACKED_PAGE>(storage.raw(), storage.size()); };
  std::optional<Crowd<Bat>> flock;
  Bindings<Bat> bind;
  bind.variable("flown", &Bat::flown).variable("friend", &Bat::friend_of);
  bind.on_step("Fly", [](Bat& bat, float dt) { bat.flown += dt; });
  bind.router([&](Bat& /*from*/, Handle to, const Message& message) {
    if (storage.contains(to.as<entt::entity>()))
      flock->offer(bats(), flock->member_at(storage.index(to.as<entt::entity>())), message);
  });
  Crowd<Bat>& crowd = flock.emplace(value_of(bind.link(chart_of(R"(
    <datamodel><data id="flown" game:type="float"/><data id="friend" game:type="handle"/><game:event name="wake"/></datamodel>
    <state id="Fly"><transition cond="flown >= 2" target="Rest"><send event="wake" game:to="friend"/></transition></state>
    <state id="Rest"><transition event="wake" target="Awake"/></state><state id="Awake"/>)"))));

  const auto destroy = [&](entt::entity entity) {
    const std::size_t hole = storage.index(entity);
    crowd.remove(bats(), crowd.member_at(hole));
    if (const Member last = crowd.member_at(storage.size() - 1)) crowd.move(bats(), last, hole);
    registry.destroy(entity);
  };
  std::vector<entt::entity> all;
  for (std::size_t count = 0; count < 2500; ++count) {
    const entt::entity entity = all.emplace_back(registry.create());
    registry.emplace<Bat>(entity, entity, Handle(all[count / 2]), count % 2 == 0 ? 0.0F : -100.0F);
    crowd.add(bats(), storage.index(entity));
  }
  for (std::size_t at = 0; at < 1000; at += 10) destroy(all[at]);
  for (int second = 0; second < 3; ++second) crowd.step(bats(), 1.0);

  ASSERT_EQ(crowd.size(), storage.size());
  for (std::size_t at = 0; at < all.size(); ++at) {
    if (!registry.valid(all[at])) continue;
    const bool is_woken = at < 1250 && registry.valid(all[2 * at]);
    const char* const state = at % 2 == 1 ? "Fly" : is_woken ? "Awake" : "Rest";
    ASSERT_TRUE(crowd.view(bats(), crowd.member_at(storage.index(all[at]))).active(state)) << at;
  }
}

}  // namespace
}  // namespace strata::test
