// The `platformer` program and its charts, as a user runs them.
#include <set>

#include "platformer/stage.hpp"
#include "support/process.hpp"

namespace platformer::test {
namespace {

using strata::test::run_program;
using strata::test::run_strata;
using strata::test::TempFolder;

TEST(Program, HeadlessAutoplayVisitsEveryStateFromAnyFolder) {
  const TempFolder elsewhere;
  const auto run = run_program({PLATFORMER, "--autoplay", "--headless"}, "", elsewhere.path());
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, testing::StartsWith("Reached the goal"));

  std::set<std::string> entered;
  std::istringstream lines(run.out);
  for (std::string line; std::getline(lines, line);) {
    EXPECT_THAT(line, testing::MatchesRegex("[-+][A-Za-z0-9]+"));
    if (line.starts_with('+')) entered.insert(line.substr(1));
  }
  std::set<std::string> states;
  const strata::Chart& chart = shipped_programs().player.chart();
  for (strata::Index state = 1; state < chart.state_count(); ++state)
    if (!chart.state_info(state).is_history()) states.insert(chart.state_info(state).name);
  EXPECT_EQ(entered, states);
}

TEST(Program, WithNoDisplayItSaysSoAndPlaysInTheTerminal) {
  const auto run = run_program({"env", "SDL_VIDEODRIVER=dummy", PLATFORMER});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("No display"));
  EXPECT_THAT(run.out, HasSubstr("-Idle\n+Run\n"));
}

TEST(Program, ACrowdIsTimedAndLeavesTheGameAlone) {
  const auto crowded = run_program({PLATFORMER, "--headless", "--crowd", "20"});
  EXPECT_EQ(crowded.status, 0);
  EXPECT_THAT(crowded.err,
              testing::ContainsRegex("^Crowd of 20: the chart takes [0-9.]+ ms a frame"));
  EXPECT_EQ(crowded.out, run_program({PLATFORMER, "--headless"}).out);
  EXPECT_EQ(run_program({PLATFORMER, "--crowd", "-1"}).status, 2);
}

TEST(Program, RecordsThePlayer) {
  const TempFolder folder;
  const auto run = run_program({PLATFORMER, "--headless", "--record", folder.path("run.jsonl")});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(folder.read("run.jsonl"), testing::StartsWith(R"({"format":"strata-recording")"));
  EXPECT_THAT(folder.read("run.jsonl"), HasSubstr("\"WallJump\""));
}

TEST(Program, NamesWhatItCannotUse) {
  const TempFolder folder;
  const auto missing = run_program({PLATFORMER, "--headless", "--charts", folder.path()});
  EXPECT_EQ(missing.status, 2);
  EXPECT_THAT(missing.err, HasSubstr("player.scxml"));

  std::filesystem::copy(PLATFORMER_CHARTS, folder.path());
  folder.write("level.txt", "P?");
  const auto broken = run_program({PLATFORMER, "--headless", "--charts", folder.path()});
  EXPECT_EQ(broken.status, 1);
  EXPECT_THAT(broken.err, HasSubstr("level.txt:1:2"));

  EXPECT_EQ(run_program({PLATFORMER, "--headless", "--record", folder.path("no/x")}).status, 2);
  EXPECT_EQ(run_program({PLATFORMER, "--fly"}).status, 2);
}

TEST(Charts, TheirScenariosCoverEveryTransition) {
  const auto run = run_strata({"test", "--coverage", PLATFORMER_CHARTS});
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  for (const std::string chart : {"player", "enemy", "boss", "attack", "plate", "gate", "flow"})
    EXPECT_THAT(run.out, testing::ContainsRegex(chart + ".scxml: [^\n]* transitions \\(100%\\)"));
}

TEST(Charts, PassStrictValidation) {
  const auto run = run_strata({"validate", "--strict", PLATFORMER_CHARTS});
  EXPECT_EQ(run.status, 0) << run.out << run.err;
}

}  // namespace
}  // namespace platformer::test
