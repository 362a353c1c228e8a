// Fights, hazards, pickups and the game's screens.
#include "platformer/stage.hpp"
#include "sim/swarm.hpp"

namespace platformer::test {
namespace {

constexpr std::string_view ambush = "\n\n P        e\n##############################";
constexpr std::string_view spikes = "\n\n     P ^^^^\n####################";

void approach_enemy(Stage& stage) {
  stage.hold_until(right, [&] { return stage.world.enemies[0].distance < 60; });
}

TEST(Combat, AnAttackStopsTheHeroForThreeTenthsOfASecond) {
  Stage stage;
  stage.hold(right, 20);
  const Vec from = stage.hero().position;
  stage.hold(right | attack, 18);
  EXPECT_TRUE(stage.in("Attack1"));
  EXPECT_EQ(stage.hero().position, from);
  stage.tick(right);
  EXPECT_TRUE(stage.in("Run"));
}

TEST(Combat, TheComboNeedsAPressInsideItsWindow) {
  for (const auto& [gap, state] :
       {std::pair{5, "Attack1"}, {6, "Attack2"}, {17, "Attack2"}, {18, "Attack1"}}) {
    Stage stage;
    stage.tick(attack);
    stage.hold(none, gap - 1);
    stage.tick(attack);
    EXPECT_TRUE(stage.in(state)) << gap;
  }
}

TEST(Combat, AWholeComboDefeatsAnEnemy) {
  Stage stage(ambush);
  approach_enemy(stage);
  for (const char* swing : {"Attack1", "Attack2", "Attack3"}) {
    EXPECT_TRUE(stage.is_alive(0));
    stage.tick(attack);
    stage.hold(none, 10);
    EXPECT_TRUE(stage.in(swing));
  }
  EXPECT_FALSE(stage.is_alive(0));
  EXPECT_EQ(stage.hero().hp, 3);
}

TEST(Combat, TheSwordReachesAnEnemyOneStepBelow) {
  Stage stage("\n\nP\n#e#\n###");
  stage.tick(attack);
  EXPECT_TRUE(is_in(stage.enemy_view(0), "Stagger"));
}

TEST(Combat, AWoundedEnemyFlees) {
  Stage stage(ambush);
  approach_enemy(stage);
  stage.tick(attack);
  stage.hold(none, 10);
  stage.hold(attack, 90);
  EXPECT_TRUE(is_in(stage.enemy_view(0), "Flee"));
  EXPECT_GT(stage.world.enemies[0].distance, 150);
}

TEST(Combat, AnEnemyChasesThenLunges) {
  Stage stage(ambush);
  stage.hold_until(right, [&] { return is_in(stage.enemy_view(0), "Chase"); });
  stage.hold_until(none, "Hurt");
  EXPECT_TRUE(is_in(stage.enemy_view(0), "Lunge"));
  EXPECT_EQ(stage.hero().hp, 2);
}

TEST(Combat, EachBreedTakesItsOwnNumberOfBlows) {
  for (const auto& [letter, blows] : {std::pair{'h', 2}, {'e', 4}, {'b', 8}}) {
    Stage stage(std::string("\n\nP           ") + letter + "\n###############");
    int landed = 0;
    for (; stage.is_alive(0); ++landed) {
      stage.enemy_machines[0].send(stage.world.enemies[0], "hit", {{"damage", 1}});
      EXPECT_EQ(is_in(stage.enemy_view(0), "Stagger"), letter != 'b' && stage.is_alive(0));
    }
    EXPECT_EQ(landed, blows);
  }
}

TEST(Combat, APatrolStaysOnItsPlatform) {
  Stage stage("\n\nP             e\n##           ###");
  stage.hold(none, 15 * ticks_per_second);
  EXPECT_EQ(stage.world.enemies[0].position.y, 3 * tile_size);
}

TEST(Combat, HurtSwallowsInputForBothRegions) {
  Stage stage(spikes);
  stage.hold_until(right, "Knockback");
  EXPECT_LT(stage.hero().velocity.x, 0);
  for (const char* phase : {"Knockback", "Stun"}) {
    stage.hold_until(none, phase);
    stage.hold(jump | dash | attack | crouch, 2);
    EXPECT_THAT(stage.player_machine.leaves(), testing::ElementsAre(phase, "Normal"));
  }
  stage.hold_until(none, "Idle");
  EXPECT_EQ(stage.hero().hp, 2);
}

TEST(Combat, AHitEndsASlideWithNothingLeftBehind) {
  Stage stage("\n\n P       ^\n####################");
  stage.hold(right | sprint, 25);
  stage.hold_until(right | crouch, "Hurt");
  stage.hold_until(none, "Idle");
  EXPECT_EQ(stage.hero().friction, 2000);
  EXPECT_EQ(stage.hero().height, 44);
}

TEST(Swarm, FirefliesCloseInAndAreScaredOff) {
  Swarm swarm(must(link_fireflies(shipped_programs().enemy.chart(), {})), 100, {});
  for (int tick = 0; tick < 10; ++tick) swarm.tick({}, 0);
  const std::size_t roused = 100 - swarm.crowd.count("Patrol");
  EXPECT_GT(roused, 0U);
  EXPECT_LT(roused, 30U);
  for (int tick = 0; tick < ticks_per_second; ++tick) swarm.tick({}, 200);
  EXPECT_GE(swarm.crowd.count("Flee"), roused);
  EXPECT_EQ(swarm.crowd.count("Defeated"), 0U);
}

TEST(Obstacles, CratesNeedTheSwordAndGlassNeedsADash) {
  Stage stage("##########\n   X  %\n P X  %\n##########");
  for (const auto& [column, useless, needed] :
       {std::tuple{3.0F, dash, attack}, {6.0F, attack, dash}}) {
    stage.hold(right | sprint, 40);
    stage.hold(right | useless, 40);
    EXPECT_EQ(stage.hero().box().right, column * tile_size);
    stage.hold(right | needed, 40);
    EXPECT_GT(stage.hero().position.x, column * tile_size);
  }
}

TEST(Obstacles, APitCostsAHeartAndLeadsBackToTheFlag) {
  Stage stage("\n\n P  !\n######          #");
  stage.hold_until(right, "Hurt");
  EXPECT_EQ(stage.hero().hp, 2);
  EXPECT_EQ(cell_at(stage.hero().position).column, 4);
}

TEST(Pickups, CoinsAndHeartsAreTakenOnce) {
  Stage stage("\n\n P o+o\n##########");
  stage.hold(right, 60);
  stage.hold(left, 60);
  EXPECT_EQ(stage.world.coins, 2);
  EXPECT_EQ(stage.hero().hp, 4);
}

TEST(Pickups, TheStarMakesTheHeroLargerAndFasterForSixSeconds) {
  Stage stage("\n\n P *\n############");
  stage.hold_until(right, "PowerUp");
  stage.hold(right, 30);
  EXPECT_EQ(stage.hero().velocity.x, 250);
  EXPECT_GT(stage.hero().height, 57);
  EXPECT_EQ(stage.hold_until(none, "Normal"), 6 * ticks_per_second - 30);
  EXPECT_EQ(stage.hero().height, 44);
  EXPECT_EQ(stage.hero().walk_speed, 200);
}

TEST(Flow, APauseStopsTheWorldAndItsTimers) {
  Stage stage;
  stage.tick(dash);
  const Vec place = stage.hero().position;
  stage.hold(pause, 100);
  EXPECT_TRUE(stage.in("Paused"));
  EXPECT_EQ(stage.hero().position, place);
  stage.tick(confirm);
  EXPECT_TRUE(stage.in("Running"));
  EXPECT_TRUE(stage.in("Dash"));
}

TEST(Flow, APauseKeepsWhatIsLeftOfTheCountdown) {
  Game game(shipped_programs(), must(parse_level(plain, "stage")));
  game.start();
  for (int tick = 0; tick < 30; ++tick) game.tick(confirm);
  for (int tick = 0; tick < 100; ++tick) game.tick(pause);
  int ticks = 0;
  for (; !is_in(game.flow_view(), "Running"); ++ticks) game.tick(confirm);
  EXPECT_EQ(ticks, 6);
}

TEST(Flow, TheThirdWoundEndsTheGameAndARetryRevives) {
  Stage stage("\n\n P o! ^\n#######");
  stage.hold_until(right, "GameOver");
  EXPECT_EQ(stage.hero().hp, 0);
  stage.hold_until(confirm, "Running");
  EXPECT_EQ(stage.hero().hp, 3);
  EXPECT_EQ(stage.hero().position, (Cell{4, 2}.feet()));
  EXPECT_EQ(stage.world.coins, 1);
}

TEST(Flow, AfterVictoryTheLevelIsAsNew) {
  Stage stage("\n\n P o F\n#######");
  stage.hold_until(right, "Victory");
  stage.hold_until(confirm, "Title");
  EXPECT_EQ(stage.world.grid.tiles, stage.level.grid.tiles);
  EXPECT_EQ(stage.hero().position, stage.level.start);
}

}  // namespace
}  // namespace platformer::test
