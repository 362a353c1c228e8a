// Determinism, and what rests on it: rewinding, quick saves and reloading.
#include <bit>
#include <random>

#include "platformer/stage.hpp"
#include "sim/quick_save.hpp"
#include "sim/session.hpp"
#include "strata/snapshot.hpp"
#include "support/files.hpp"

namespace platformer::test {
namespace {

/// FNV-1a over whole numbers, so that neither padding nor byte order plays a part.
struct Digest {
  std::uint64_t value = 0xcbf29ce484222325;

  void add(std::uint64_t number) { value = std::rotl((value ^ number) * 0x100000001b3, 23); }
  void add(const Body& body) {
    for (const float number :
         {body.position.x, body.position.y, body.velocity.x, body.velocity.y, body.forward()})
      add(std::bit_cast<std::uint32_t>(number));
  }
  void add(const Game& game) {
    const World& world = game.world;
    add(world.player);
    for (const Enemy& enemy : world.enemies) add(enemy);
    for (const Boss& boss : world.bosses) {
      add(boss);
      for (const Shot& shot : boss.shots)
        add(Body{.position = shot.position, .velocity = shot.velocity});
    }
    for (const int number : {world.player.hp, world.coins, world.ticks})
      add(static_cast<std::uint64_t>(number));
    for (const char tile : world.grid.tiles) add(static_cast<std::uint64_t>(tile));
    for_each_machine(game,
                     [&](const auto& machine, const auto&) { add(strata::state_hash(machine)); });
  }
};

std::uint64_t digest(const Game& game) {
  Digest sum;
  sum.add(game);
  return sum.value;
}

/// Someone who mashes buttons, mostly heading right, and holds each choice for six ticks.
void mash(Session& session, std::uint32_t seed, int ticks) {
  std::mt19937 random(seed);
  for (int tick = 0; tick < ticks; tick += 6) {
    const auto bits = static_cast<Buttons>(random());
    const Buttons way = bits >> 29 == 0 ? left : right;
    const Buttons moves = bits & ((bits >> 8 & (sprint | crouch | dash | attack)) | jump | confirm);
    for (int held = 0; held < 6; ++held) session.tick(way | moves);
  }
}

/// The shipped game, on a copy of its charts that a test may edit.
class SessionTest : public testing::Test {
 protected:
  SessionTest() {
    std::filesystem::copy(PLATFORMER_CHARTS, folder.path());
    session.save_file = folder.path("quick.json");
    game.start();
  }

  void hold(Buttons buttons, int ticks) {
    while (ticks-- > 0) session.tick(buttons);
  }
  void autoplay_until(std::string_view state) {
    session.autoplay.emplace();
    while (!in(state) && !session.autoplay->finished()) session.tick(none);
    session.autoplay.reset();
  }
  bool in(std::string_view state) const {
    return is_in(game.player_view(), state) || is_in(game.boss_view(0), state) ||
           is_in(game.device_view(1), state) || is_in(game.device_view(2), state);
  }
  void edit(std::string_view file, const std::string& from, const std::string& to) {
    std::string text = folder.read(file);
    folder.write(file, text.replace(text.find(from), from.size(), to));
  }

  strata::test::TempFolder folder;
  Notices notices;
  Session session{shipped_programs(), must(load_level(PLATFORMER_CHARTS)), notices};
  Game& game = session.game;
};

// The same under every compiler and optimisation level. It changes, rightly, with the charts, the
// level, the rules of the game, and what a snapshot holds.
TEST_F(SessionTest, GoldenHashOfALongRun) {
  Digest run;
  session.autoplay.emplace();
  while (!session.autoplay->finished()) {
    hold(none, ticks_per_second);
    run.add(game);
  }
  ASSERT_TRUE(game.world.at_goal);
  for (std::uint32_t second = 0; second < 300; ++second) {
    mash(session, second, ticks_per_second);
    run.add(game);
  }
  EXPECT_EQ(run.value, 0x8c900dff29bf9307U);
}

TEST_F(SessionTest, RewindingGoesBackExactlyAndThePastPlaysOutAgain) {
  autoplay_until("Attack2");
  const std::uint64_t before = digest(game);
  mash(session, 1, 120);
  const std::uint64_t after = digest(game);
  ASSERT_NE(after, before);
  hold(button::rewind, 120);
  EXPECT_EQ(digest(game), before);
  mash(session, 1, 120);
  EXPECT_EQ(digest(game), after);
}

TEST_F(SessionTest, RewindingUndoesAGameOverAndStopsAtTheStart) {
  hold(confirm, 60);
  game.player_machine.send(game.world.player, "hit", {{"damage", 3}, {"direction", 1}});
  hold(none, 200);
  ASSERT_TRUE(is_in(game.flow_view(), "GameOver"));
  hold(button::rewind, 40);
  EXPECT_TRUE(is_in(game.flow_view(), "Running"));
  EXPECT_EQ(game.world.player.hp, 3);
  hold(button::rewind, 200);
  EXPECT_EQ(game.world.ticks, 0);
}

TEST_F(SessionTest, AQuickSaveResumesInAnotherRunOfTheGame) {
  for (const char* state : {"CrouchMode", "Attack2", "Knockback", "Slide", "PowerUp", "Rising",
                            "Slam/Strike", "Quake/Recover"}) {
    SCOPED_TRACE(state);
    game.flow_machine.stop(game);
    game.start();
    autoplay_until(state);
    ASSERT_TRUE(in(state));
    session.tick(none);
    session.tick(save);
    mash(session, 2, 120);

    Session later(shipped_programs(), game.level, notices);
    later.save_file = session.save_file;
    later.game.start();
    later.tick(load);
    EXPECT_EQ(notices.latest, "Loaded " + session.save_file);
    mash(later, 2, 120);
    EXPECT_EQ(digest(later.game), digest(game));
  }
}

TEST_F(SessionTest, AQuickSaveFromBeforeTheLevelHadALairGoesOn) {
  const std::string file = STRATA_SOURCE_DIR "/tests/platformer/quicksave-0.1.json";
  EXPECT_EQ(quick_load(game, file), "Loaded " + file);
  EXPECT_TRUE(in("PowerUp"));
  EXPECT_EQ(cell_at(game.world.player.position).column, 183);
  EXPECT_EQ(game.world.player.walk_speed, 250);
  EXPECT_FALSE(game.is_alive(1));
  EXPECT_EQ(game.world.grid.at({52, 16}), Tile::empty);
  EXPECT_EQ(game.world.grid.at({220, 9}), Tile::gate);
  EXPECT_TRUE(in("Asleep"));
}

TEST_F(SessionTest, ABadQuickSaveIsRefusedAndChangesNothing) {
  EXPECT_THAT(quick_load(game, session.save_file), HasSubstr("No such file"));
  EXPECT_THAT(quick_save(game, folder.path("no/such.json")), HasSubstr("Cannot save"));
  session.tick(save);
  const std::string good = folder.read("quick.json");
  autoplay_until("Jump");
  const std::uint64_t before = digest(game);

  // The flow is the last thing to be loaded.
  for (const auto& [from, to, cause] :
       {std::tuple{"\"at_goal\"", "", "parse error"},
        {"platformer-1", "platformer-2", "not a save of this version"},
        {"###", "#X#", "another level"},
        {"\"flow\":", "\"flaw\":", "'flow' not found"}}) {
    folder.write("quick.json", good);
    edit("quick.json", from, to);
    EXPECT_THAT(quick_load(game, session.save_file), HasSubstr(cause));
    EXPECT_EQ(digest(game), before);
  }
}

TEST_F(SessionTest, AnEditedChartTakesEffectInMidJump) {
  session.watch(folder.path());
  autoplay_until("DoubleJump");
  edit("player.scxml", R"("walk_speed" expr="200.0")", R"("walk_speed" expr="260.0")");
  edit("enemy.scxml", R"("speed" expr="55.0")", R"("speed" expr="10.0")");
  hold(none, 15);
  EXPECT_THAT(notices.latest, HasSubstr("Reloaded"));
  EXPECT_TRUE(is_in(game.player_view(), "DoubleJump"));
  EXPECT_EQ(game.world.player.walk_speed, 260);
  EXPECT_EQ(game.world.enemies[1].speed, 10);
  EXPECT_EQ(game.world.enemies[0].speed, 90) << "a hound keeps the speed of its archetype";
  hold(button::rewind, 100);  // no snapshot of the old chart is left to be refused
}

TEST_F(SessionTest, AnEditOfTheAttackReachesEveryUse) {
  session.watch(folder.path());
  autoplay_until("Charge/WindUp");
  edit("attack.scxml", R"("damage" set="1")", R"("damage" set="2")");
  hold(none, 15);
  EXPECT_TRUE(in("Charge/WindUp"));
  hold(none, 40);
  EXPECT_EQ(game.world.bosses[0].damage, 2);
}

TEST_F(SessionTest, ABrokenChartIsShownWhilePlayGoesOn) {
  session.watch(folder.path());
  hold(confirm, 60);
  edit("player.scxml", R"(target="Jump")", R"(target="Jmup")");
  hold(right, 15);
  EXPECT_THAT(notices.chart_errors, testing::ContainsRegex("^player.scxml:.+:.*'Jmup'"));
  hold(jump, 1);
  EXPECT_TRUE(is_in(game.player_view(), "Jump"));

  edit("player.scxml", "Jmup", "Jump");
  hold(none, 15);
  EXPECT_EQ(notices.chart_errors, "");
}

}  // namespace
}  // namespace platformer::test
