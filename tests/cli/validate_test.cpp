// How `strata validate` reports; tests/analysis covers what it finds.
#include "workspace.hpp"

namespace strata::test {
namespace {

class ValidateCommand : public Workspace {
 protected:
  ValidateCommand() {
    folder.write("bad ü.scxml",
                 scxml("\n<state id=\"Jump\"><transition event=\"e\" target=\"Jmup\"/></state>\n"));
    folder.write("doubtful.scxml", R"(<scxml version="1.0"><final id="A"/></scxml>)");
  }
};

TEST_F(ValidateCommand, ReadsLikeACompiler) {
  const Finished run = strata({"validate", "bad ü.scxml", "door.scxml"});
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.out,
            "bad ü.scxml:2:48: error: no state 'Jmup'; did you mean 'Jump'? [unknown-target]\n"
            "  <state id=\"Jump\"><transition event=\"e\" target=\"Jmup\"/></state>\n"
            "                                                 ^\n"
            "2 charts checked: 1 error\n");
  EXPECT_EQ(run.err, "");
}

TEST_F(ValidateCommand, StrictFailsOnWarnings) {
  EXPECT_EQ(strata({"validate", "doubtful.scxml"}).status, 0);
  EXPECT_EQ(strata({"validate", "doubtful.scxml", "--strict"}).status, 1);
  EXPECT_EQ(strata({"validate", "door.scxml", "--strict"}).status, 0);
}

TEST_F(ValidateCommand, JsonIsOneObjectAProblem) {
  const std::vector<Json> found = json_lines(strata({"validate", ".", "--format", "json"}).out);
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found[0], R"({"file":"./bad ü.scxml","line":2,"column":48,"severity":"error",
      "code":"unknown-target","message":"no state 'Jmup'; did you mean 'Jump'?"})"_json);
  EXPECT_EQ(found[1]["severity"], "warning");
  EXPECT_EQ(strata({"validate", "door.scxml", "--format", "json"}).out, "");
}

TEST_F(ValidateCommand, BadUtf8StillGivesJson) {
  if (to_path("\xFF").empty()) GTEST_SKIP() << "here every file name is Unicode";
  folder.write("\xFF.scxml", "<scxml \xFF");
  EXPECT_EQ(json_lines(strata({"validate", "\xFF.scxml", "--format", "json"}).out).at(0)["file"],
            "\uFFFD.scxml");
  EXPECT_TRUE(Json::accept(strata({"validate", "\xFF.scxml", "--format", "sarif"}).out));
}

TEST_F(ValidateCommand, WritesSarif) {
  Json log = Json::parse(strata({"validate", "bad ü.scxml", "--format", "sarif"}).out);
  EXPECT_EQ(log["version"], "2.1.0");
  EXPECT_EQ(log["runs"][0]["tool"]["driver"]["rules"], R"([{"id":"unknown-target"}])"_json);
  EXPECT_EQ(log["runs"][0]["results"], R"([{"ruleId":"unknown-target","level":"error",
      "message":{"text":"no state 'Jmup'; did you mean 'Jump'?"},
      "locations":[{"physicalLocation":{"artifactLocation":{"uri":"bad%20%C3%BC.scxml"},
                                        "region":{"startLine":2,"startColumn":48}}}]}])"_json);
  log = Json::parse(strata({"validate", "door.scxml", "--format", "sarif"}).out);
  EXPECT_EQ(log["runs"][0]["results"], Json::array());
}

TEST_F(ValidateCommand, ReportsAProblemOfAnInvokedChartOnce) {
  folder.write("parent.scxml", scxml(R"(<state id="A"><invoke src="doubtful.scxml"/></state>)"));
  const Finished run = strata({"validate", "./doubtful.scxml", "parent.scxml", "--format", "json"});
  EXPECT_EQ(json_lines(run.out).size(), 1U) << run.out;
}

TEST_F(ValidateCommand, ACounterexampleFailsWhenItIsRun) {
  folder.write("loop.scxml", scxml(R"(<datamodel><data id="hp" expr="20"/></datamodel>
      <state id="Fight"><transition cond="hp &lt; 10" target="Flee"/></state>
      <state id="Flee"><transition cond="hp >= 5" target="Fight"/></state>)"));
  Json found = json_lines(strata({"validate", "loop.scxml", "--format", "json"}).out).at(0);
  std::string scenario;
  for (const Json& line : found["scenario"]) scenario += line.get<std::string>() + '\n';
  EXPECT_EQ(strata({"run", "loop.scxml"}, scenario).status, 1) << scenario;
}

TEST_F(ValidateCommand, SaysWhatWentUnchecked) {
  folder.write("lua.scxml", scxml(R"(<game:invariant cond="hp > 0"/><state id="A"/>)",
                                  R"(datamodel="lua" game:ignore="unsupported-datamodel")"));
  const Finished run = strata({"validate", "lua.scxml", "--strict", "--effort", "2"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("unchecked: "));
  EXPECT_THAT(run.out, Not(HasSubstr("no problems")));
  EXPECT_THAT(strata({"validate", "door.scxml"}).out, HasSubstr("no problems"));
}

}  // namespace
}  // namespace strata::test
