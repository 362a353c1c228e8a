// The code of docs/crowds.md.
#include <gtest/gtest.h>

#include <vector>

#include "support/fixture.hpp"

namespace crowds_page {
namespace {

struct Enemy {
  float distance = 500;
};

TEST(CrowdsPage, Runs) {
  const strata::Chart chart = strata::test::chart_of(R"(
    <datamodel><data id="distance" game:type="float"/></datamodel>
    <state id="Patrol"><transition cond="100 > distance" target="Chase"/></state>
    <state id="Chase"><transition event="hit" target="Dead"/></state>
    <state id="Dead"/>)");
  const auto program = strata::Bindings<Enemy>().variable("distance", &Enemy::distance).link(chart);
  ASSERT_TRUE(program);
  const float dt = 0.01F;

  std::vector<Enemy> enemies(10'000);
  strata::Crowd<Enemy> crowd(*program);
  for (std::size_t i = 0; i < enemies.size(); ++i) crowd.add(enemies, i);

  enemies[7].distance = 50;
  crowd.step(enemies, dt);
  EXPECT_EQ(crowd.count("Chase"), 1);
  crowd.send(enemies, crowd.member_at(7), "hit", {{"damage", 3}});
  crowd.for_each_in("Dead", [&](strata::Member dead) { crowd.remove(enemies, dead); });
  EXPECT_EQ(crowd.free_index(), 7);

  const auto parallel_for = [](std::size_t count, const auto& job) {
    while (count > 0) job(--count);
  };
  enemies.back().distance = 50;
  parallel_for(crowd.parts(), [&](std::size_t part) { crowd.step_part(enemies, part, dt); });
  EXPECT_EQ(crowd.count("Chase"), 1);
}

}  // namespace
}  // namespace crowds_page
