// `save`, `load` and `reload` in scenarios.
#include "workspace.hpp"

namespace strata::test {
namespace {

class SavingCommands : public Workspace {
 protected:
  Finished run_door(std::string_view commands) const {
    return strata({"run", "door.scxml", "--format", "json"}, commands);
  }

  /// Writes edited.scxml: the door with every `from` changed to `to`.
  void edit_door(const std::string& from, const std::string& to) const {
    std::string text = sample("door.scxml");
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
      text.replace(at, from.size(), to);
    folder.write("edited.scxml", text);
  }

  const std::string open_door = "set has_key() = true\nsend push\n";
};

TEST_F(SavingCommands, AnotherRunResumesFromASaveBesideItsScenario) {
  folder.write("tests/a.scenario", "chart ../door.scxml\nsend kick force=1\n" + open_door +
                                       "step 1.5s\nsave slot.json\n");
  ASSERT_EQ(strata({"test", "tests"}).status, 0);
  const Finished run = run_door("load tests/slot.json\nexpect strength == 9\nstep 499ms\nstep 1ms");
  EXPECT_EQ(run.status, 0) << run.err;
  const std::vector<Json> objects = json_lines(run.out);
  EXPECT_EQ(objects.at(1),
            R"({"active":["Open"],"changes":[],"log":[],"time":1.5,"done":false})"_json);
  EXPECT_EQ(objects.at(3)["changes"], Json::array());
  EXPECT_EQ(objects.at(4)["changes"].dump(), R"(["-Open","+Closed"])");
}

TEST_F(SavingCommands, LoadingReportsWhatCouldNotBeKept) {
  edit_door("Open", "Ajar");
  run_door(open_door + "save slot.json");
  const Finished run = strata({"run", "edited.scxml"}, "load slot.json\nactive Closed");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, testing::AllOf(HasSubstr("warning"), HasSubstr("Open")));
}

TEST_F(SavingCommands, ABadFileEndsTheRunAndChangesNothing) {
  folder.write("cut.json", R"({"format": "str)");
  for (const char* command : {"load cut.json", "load missing.json", "save nowhere/slot.json",
                              "save door.scxml", "reload missing.scxml"}) {
    const Finished run = run_door(open_door + command + "\nstep 1s");
    EXPECT_EQ(run.status, 2) << command;
    EXPECT_THAT(run.err, HasSubstr("<stdin>:3:"));
    const std::vector<Json> objects = json_lines(run.out);
    ASSERT_EQ(objects.size(), 4U) << command;
    EXPECT_EQ(objects[3]["active"].dump(), R"(["Open"])");
  }
  EXPECT_EQ(folder.read("door.scxml"), sample("door.scxml"));
}

TEST_F(SavingCommands, ReloadKeepsStatesTimersAndResults) {
  edit_door(R"(expr="10")", R"(expr="20")");
  const Finished run =
      run_door("expect strength == 10\n" + open_door + "step 1s\nreload edited.scxml\n" +
               "expect strength == 20 && has_key()\nstep 1s\nactive Closed\n");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(json_lines(run.out).at(5)["changes"], Json::array());
}

TEST_F(SavingCommands, ReloadShowsWhatItExitsAndEnters) {
  edit_door("Open", "Ajar");
  const Finished run = run_door(open_door + "reload edited.scxml\nsend push\nactive Ajar");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(json_lines(run.out).at(3)["changes"].dump(), R"(["-Open","+Closed"])");
  EXPECT_EQ(json_lines(run.out).at(3)["active"].dump(), R"(["Closed"])");
}

TEST_F(SavingCommands, ReloadOntoABrokenChartExitsOne) {
  edit_door(R"(target="Open")", R"(target="Opne")");
  const Finished run = run_door(open_door + "reload edited.scxml");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("edited.scxml:9:"));
  EXPECT_EQ(json_lines(run.out).at(3)["active"].dump(), R"(["Open"])");
}

TEST_F(SavingCommands, CoverageCountsOnAfterReloadingTheSameChart) {
  folder.write("door.scenario", sample("door.scenario") + "reload door.scxml\nsend kick force=9\n");
  EXPECT_THAT(strata({"test", ".", "--coverage"}).out,
              HasSubstr("3/3 states (100%), 4/4 transitions"));
}

}  // namespace
}  // namespace strata::test
