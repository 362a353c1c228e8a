// The plate, the gates and the fight with the boss.
#include <set>

#include "platformer/stage.hpp"
#include "sim/duel.hpp"

namespace platformer::test {
namespace {

constexpr std::string_view corridor = R"(######################
               |
               |
P _            |
######################)";

constexpr std::string_view lair = R"(#########################
                    #
                    #
                    #
                    #
                    #
                    |
                    |
   P           W    |  F
#########################)";

TEST(Gate, StaysOpenLongEnoughForASprintOnly) {
  for (const Buttons pace : {right, right | sprint}) {
    Stage stage(corridor);
    stage.hold(pace, 200);
    EXPECT_EQ(stage.hero().position.x > 16 * tile_size, pace != right);
    EXPECT_EQ(stage.world.grid.at({15, 3}), Tile::gate);
  }
}

TEST(Gate, WaitsForTheHeroToPass) {
  Stage stage(corridor);
  stage.hold_until(right | sprint, [&] { return stage.hero().position.x > 14.2 * tile_size; });
  stage.hold(none, 200);
  ASSERT_EQ(cell_at(stage.hero().position).column, 15);
  EXPECT_EQ(stage.world.grid.at({15, 3}), Tile::empty);
  stage.hold(right, 20);
  EXPECT_EQ(stage.world.grid.at({15, 3}), Tile::gate);
}

struct Fight : Stage {
  explicit Fight(std::uint64_t seed) : Stage(lair) {
    boss_machines[0].seed(seed);
    hold_until(right, [&] { return foe().has_value(); });
  }

  /// Returns whether the hero won.
  template <class Play>
  bool run(Play play) {
    while (foe() && hero().hp > 0 && world.ticks < 120 * ticks_per_second) {
      tick(play());
      for (const auto& name : boss_machines[0].leaves()) seen.emplace(name);
    }
    return !is_boss_alive(0);
  }

  std::set<std::string> seen;
};

TEST(Boss, FallsToOneWhoDodgesAndOpensItsGate) {
  std::set<std::string> seen;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Fight fight(seed);
    EXPECT_TRUE(fight.run([&] { return duel(fight, 0); })) << seed;
    fight.hold_until(right, "Victory");
    seen.merge(fight.seen);
  }
  EXPECT_THAT(seen, testing::IsSupersetOf({"Calm", "Cross", "Furious", "Bite/Strike",
                                           "Charge/Strike", "Slam/Strike", "Quake/Strike"}));
}

TEST(Boss, BeatsOneWhoOnlyAttacks) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Fight fight(seed);
    EXPECT_FALSE(fight.run([&] {
      const float offset = fight.world.bosses[0].position.x - fight.hero().position.x;
      const bool can_reach = offset * fight.hero().forward() > 0 && std::abs(offset) < 80;
      return can_reach ? attack & ~fight.world.held : offset < 0 ? left : right;
    })) << seed;
  }
}

TEST(Boss, SleepsAtFullHealthAfterARetry) {
  Fight fight(0);
  fight.run([&] { return fight.world.bosses[0].hp < 30 ? none : duel(fight, 0); });
  fight.hold_until(none, "GameOver");
  fight.hold_until(confirm, "Running");
  EXPECT_TRUE(is_in(fight.boss_view(0), "Asleep"));
  EXPECT_EQ(fight.world.bosses[0].hp, 36);
  EXPECT_EQ(fight.world.bosses[0].position, fight.level.bosses[0]);
}

}  // namespace
}  // namespace platformer::test
