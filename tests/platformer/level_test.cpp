#include "platformer/stage.hpp"
#include "sim/autoplay.hpp"

namespace platformer::test {
namespace {

/// Whether the built-in script reaches the goal when some buttons do not work.
bool script_wins(Buttons broken) {
  Game game(shipped_programs(), must(load_level(PLATFORMER_CHARTS)));
  game.start();
  for (Autoplay script; !script.finished();) game.tick(script.next(game) & ~broken);
  return is_in(game.flow_view(), "Victory");
}

TEST(Level, TheScriptReachesTheGoal) { EXPECT_TRUE(script_wins(none)); }

TEST(Level, TheScriptFailsWithoutAnyOneMove) {
  for (const Buttons move : {jump, sprint, crouch, dash, attack}) EXPECT_FALSE(script_wins(move));
}

TEST(Level, ReadsTheSameHoweverTheFileWasSaved) {
  for (const char* text : {"; note\n1: Hello\n 1Pe\n##",
                           "\xEF\xBB\xBF; note\r\n1:\tHello \r\n 1Pe\t\r\n##  \r\n\r\n"}) {
    const Level level = must(parse_level(text, "level.txt"));
    EXPECT_EQ(level.grid.tiles, "    ##  ");
    EXPECT_EQ(level.start, (Vec{80, 32}));
    EXPECT_EQ(level.enemies.at(0).feet, (Vec{112, 32}));
    EXPECT_EQ(level.signs.at(0).text, "Hello");
  }
}

TEST(Level, AMistakeIsNamed) {
  const auto problem = [](std::string_view text) {
    return parse_level(text, "level.txt").report();
  };
  EXPECT_THAT(problem("P\n#\t#"), HasSubstr("level.txt:2:2: error: not a tile"));
  EXPECT_THAT(problem(""), HasSubstr("exactly one start"));
  EXPECT_THAT(problem("PP"), HasSubstr("exactly one start"));
  EXPECT_THAT(problem("P" + std::string(2000, '#')), HasSubstr("at most 2000 tiles"));
}

}  // namespace
}  // namespace platformer::test
