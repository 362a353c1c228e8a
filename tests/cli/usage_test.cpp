// What all subcommands share.
#include "workspace.hpp"

namespace strata::test {
namespace {

using Usage = Workspace;

TEST_F(Usage, HelpNamesEverySubcommand) {
  const Finished help = strata({"--help"});
  EXPECT_EQ(help.status, 0);
  for (const char* name : {"validate", "run", "test", "draw", "header", "inspect"}) {
    EXPECT_THAT(help.out, HasSubstr(name));
    EXPECT_THAT(strata({name, "--help"}).out, HasSubstr(std::string("Usage: strata ") + name));
  }
  EXPECT_THAT(strata({"--version"}).out, testing::MatchesRegex("strata .+\\..+\\..+\n"));
}

TEST_F(Usage, WrongUsageAndUnreadableFilesExitTwo) {
  folder.write("empty/notes.txt", "");
  const std::vector<std::pair<std::vector<std::string>, const char*>> cases{
      {{}, "Usage"},
      {{"vaildate", "door.scxml"}, "did you mean 'validate'?"},
      {{"run"}, "CHART is required"},
      {{"run", "door.scxml", "--format", "xml"}, "xml"},
      {{"run", "door.scxml", "--fast"}, "--fast"},
      {{"run", "door.scxml", "--seed", "x"}, "--seed"},
      {{"run", "door.scxml", "--root", "nowhere"}, "nowhere"},
      {{"run", "missing.scxml"}, "missing.scxml"},
      {{"run", "door.scxml", "--scenario", "missing"}, "no such file"},
      {{"run", "door.scxml", "--scenario", "empty"}, "it is a folder"},
      {{"run", "door.scxml", "--record", "nowhere/a.jsonl"}, "nowhere/a.jsonl"},
      {{"validate", "door.scxml", "missing.scxml"}, "missing.scxml"},
      {{"validate", "empty"}, "no *.scxml files in 'empty'"},
      {{"test", "empty"}, "no *.scenario files in 'empty'"},
      {{"test", ".", "--junit", "nowhere/a.xml"}, "cannot write 'nowhere/a.xml'"}};
  for (const auto& [arguments, message] : cases) {
    const Finished run = strata(arguments);
    EXPECT_EQ(run.status, 2) << message;
    EXPECT_THAT(run.err, HasSubstr(message));
  }
}

TEST_F(Usage, NoOutputReplacesAChartOrAScenario) {
  EXPECT_EQ(strata({"test", "--junit", "door.scenario", "."}).status, 2);
  EXPECT_EQ(strata({"test", "--junit", "DOOR.SCENARIO", "."}).status, 2);
  EXPECT_EQ(strata({"run", "door.scxml", "--record", "door.scxml"}).status, 2);
  EXPECT_EQ(folder.read("door.scenario"), sample("door.scenario"));
  EXPECT_EQ(folder.read("door.scxml"), sample("door.scxml"));
}

TEST_F(Usage, RootWidensWhatAChartMayRead) {
  folder.write("levels/main.scxml",
               scxml(R"(<state id="A"><invoke src="../door.scxml"/></state>)"));
  EXPECT_THAT(strata({"run", "levels/main.scxml"}).err, HasSubstr("door.scxml"));
  const Finished allowed = strata({"run", "levels/main.scxml", "--root", "."});
  EXPECT_EQ(allowed.status, 0);
  EXPECT_EQ(allowed.err, "");
}

TEST_F(Usage, TheProjectsChartsPassTheirScenariosAndStrictValidation) {
  const Finished tested = strata({"test", STRATA_SOURCE_DIR "/charts"});
  EXPECT_EQ(tested.status, 0) << tested.out << tested.err;
  const Finished validated = strata({"validate", "--strict", STRATA_SOURCE_DIR "/charts"});
  EXPECT_EQ(validated.status, 0) << validated.out << validated.err;
}

}  // namespace
}  // namespace strata::test
