// `strata run`.
#include "support/scripts.hpp"
#include "workspace.hpp"

namespace strata::test {
namespace {

using RunCommand = Workspace;

TEST_F(RunCommand, PrintsText) {
  const Finished run = strata({"run", "door.scxml", "--scenario", "door.scenario"});
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.out, sample("door.run.txt"));
  EXPECT_EQ(run.err, "");
}

TEST_F(RunCommand, PrintsAnObjectForTheStartAndEachCommand) {
  const std::string commands = "# a comment\n\n" + sample("door.scenario");
  EXPECT_EQ(strata({"run", "door.scxml", "--format", "json", "--scenario", "-"}, commands).out,
            sample("door.run.jsonl"));
  EXPECT_EQ(strata({"run", "door.scxml", "--format", "json"}, commands).out,
            sample("door.run.jsonl"));
}

TEST_F(RunCommand, AFinishedChartKeepsItsFinalState) {
  const Finished run = strata({"run", "door.scxml", "--format", "json"},
                              "send kick force=10\nsend push\nstep 60s\nactive Broken");
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.err, "");
  const std::vector<Json> objects = json_lines(run.out);
  ASSERT_EQ(objects.size(), 5U);
  EXPECT_EQ(objects[1]["changes"].dump(), R"(["-Closed","+Broken"])");
  EXPECT_EQ(objects[4]["active"].dump(), R"(["Broken"])");
  EXPECT_EQ(objects[4]["done"], true);
}

TEST_F(RunCommand, LogValuesKeepTheirTypes) {
  const Finished run = run_chart(R"(<state id="A"><onentry>
      <log expr="1 / 2"/><log label="b" expr="true"/><log label="c" expr="'&quot;é'"/>
      <log label="d"/><log label="e" expr="0 / 0"/></onentry></state>)",
                                 "");
  EXPECT_EQ(json_lines(run.out).at(0)["log"], R"([{"label":"","value":0.5},
      {"label":"b","value":true},{"label":"c","value":"\"é"},{"label":"d","value":null},
      {"label":"e","value":null}])"_json);
}

TEST_F(RunCommand, ScriptsTakeAndLogJson) {
  SKIP_WITHOUT_ECMASCRIPT();
  const Finished run = run_chart(R"(<datamodel><data id="bag"/></datamodel>
      <state id="A"><transition event="go"><log expr="[bag, _event.data.at]"/></transition></state>)",
                                 R"(set bag = {"keys": [1, 2]}
         send go at={"x": 3}
         expect bag.keys.length
         expect bag.keys[0] == 2)",
                                 R"(datamodel="ecmascript")");
  EXPECT_EQ(json_lines(run.out).at(2)["log"][0]["value"], R"([{"keys":[1,2]},{"x":3}])"_json);
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, testing::StartsWith("<stdin>:4:17: error: expected bag.keys[0] == 2, but it "
                                           "is false (bag is {\"keys\":[1,2]})"));
}

TEST_F(RunCommand, AFailedCheckExitsOneAndTheRunGoesOn) {
  const Finished run = strata({"run", "door.scxml", "--format", "json"}, "active Open\nstep 1s\n");
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.err,
            "<stdin>:1:8: error: expected Open, but active: Closed [wrong-states]\n"
            "  active Open\n"
            "         ^\n");
  const std::vector<Json> objects = json_lines(run.out);
  ASSERT_EQ(objects.size(), 3U);
  EXPECT_EQ(objects[1]["error"], "expected Open, but active: Closed");
  EXPECT_FALSE(objects[2].contains("error"));
}

TEST_F(RunCommand, GivesUpAfterManyFailures) {
  std::string commands;
  for (int i = 0; i < 30; ++i) commands += "active Open\n";
  const Finished run = strata({"run", "door.scxml", "--format", "json"}, commands);
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(json_lines(run.out).size(), 21U);
  EXPECT_THAT(run.err, HasSubstr("stopping after 20 failures"));
}

TEST_F(RunCommand, ACommandThatCannotBeCarriedOutEndsTheRun) {
  const Finished malformed = strata({"run", "door.scxml"}, "step 1s\nsned push\nstep 2s\n");
  EXPECT_EQ(malformed.status, 2);
  EXPECT_THAT(malformed.err,
              HasSubstr("<stdin>:2:1: error: no command 'sned'; did you mean 'send'?"));
  const Finished refused = strata({"run", "door.scxml"}, "send psuh\nstep 2s\n");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("did you mean 'push'?"));
  EXPECT_THAT(malformed.out + refused.out, Not(HasSubstr("step 2s")));
}

TEST_F(RunCommand, ARunawayExitsOneAndNamesTheCycle) {
  const Finished run = run_chart(R"(<state id="Ping"><transition target="Pong"/></state>
                                    <state id="Pong"><transition target="Ping"/></state>)",
                                 "");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, testing::AllOf(HasSubstr("Ping"), HasSubstr("Pong")));
  EXPECT_LT(strata({"run", "chart.scxml"}).out.size(), 200U);
}

TEST_F(RunCommand, ABrokenInvariantExitsOneAndNamesBothPlaces) {
  const Finished run = run_chart(R"x(
      <game:invariant cond="!In('B')"/>
      <state id="A"><transition event="go" target="B"/></state><state id="B"/>)x",
                                 "\nsend go");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, testing::AllOf(HasSubstr("chart.scxml:2:"),
                                      HasSubstr("<game:invariant cond="), HasSubstr("<stdin>:2:")));
}

TEST_F(RunCommand, AnUnhandledErrorGoesToTheStandardError) {
  const Finished run = run_chart(
      R"(<state id="A"><transition event="go"><log expr="_event.data.x"/></transition></state>)",
      "send go");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("[error.execution]"));
  EXPECT_EQ(json_lines(run.out).at(1)["log"], Json::array());
}

TEST_F(RunCommand, RefusesAChartThatCannotRun) {
  const Finished broken = run_chart(R"(<state id="A"><transition target="B"/></state>)", "");
  const Finished foreign = run_chart(R"(<state id="A"/>)", "", R"(datamodel="python")");
  EXPECT_EQ(broken.status, 1);
  EXPECT_EQ(foreign.status, 1);
  EXPECT_THAT(broken.err, HasSubstr("[unknown-target]"));
  EXPECT_THAT(foreign.err, HasSubstr("error: "));
  EXPECT_EQ(broken.out + foreign.out, "");
}

TEST_F(RunCommand, TheSeedDecidesRandomNumbers) {
  folder.write("dice.scxml",
               scxml(R"x(<state><onentry><log expr="Math.random()"/></onentry></state>)x"));
  const auto roll = [&](const char* seed) {
    return strata({"run", "dice.scxml", "--seed", seed}).out;
  };
  EXPECT_EQ(roll("7"), roll("7"));
  EXPECT_NE(roll("7"), roll("8"));
}

TEST_F(RunCommand, RecordingChangesNothingThatItPrints) {
  const Finished run =
      strata({"run", "door.scxml", "--scenario", "door.scenario", "--record", "door.jsonl"});
  EXPECT_EQ(run.out, sample("door.run.txt"));
  EXPECT_EQ(json_lines(folder.read("door.jsonl")).at(0)["format"], "strata-recording");
  EXPECT_THAT(folder.read("door.jsonl"), HasSubstr(R"("force":4)"));
}

TEST_F(RunCommand, ReadsAScenarioAsWindowsSavesIt) {
  std::string saved = "\uFEFF";
  for (const char letter : sample("door.scenario"))
    saved += letter == '\n' ? " \r\n" : std::string(1, letter == ' ' ? '\t' : letter);
  folder.write("tür ü.scenario", saved);
  EXPECT_EQ(strata({"run", "door.scxml", "--scenario", "tür ü.scenario"}).out,
            sample("door.run.txt"));
}

TEST_F(RunCommand, WithoutQuickJsOnlyScriptsAreRefusedAndTheCureIsGiven) {
  if (script_engine()) GTEST_SKIP() << "this build has QuickJS";
  const Finished run = run_chart(R"(<state id="A"/>)", "", R"(datamodel="ecmascript")");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("install QuickJS"));
  EXPECT_EQ(strata({"validate", "chart.scxml"}).status, 0);
  EXPECT_EQ(strata({"header", "chart.scxml"}).status, 0);
}

TEST_F(RunCommand, StartValuesOfAFileReplaceThePlainStart) {
  const std::string commands = "chart door.scxml\nstart strength=4\nsend kick force=4\n";
  folder.write("weak.scenario", commands);
  const auto changes = [](const Finished& run) {
    EXPECT_EQ(run.status, 0) << run.err;
    std::string all;
    for (const Json& line : json_lines(run.out)) all += line["changes"].dump();
    return all;
  };
  EXPECT_EQ(
      changes(strata({"run", "door.scxml", "--format", "json", "--scenario", "weak.scenario"})),
      R"([]["+Closed"]["-Closed","+Broken"])");
  EXPECT_EQ(changes(strata({"run", "door.scxml", "--format", "json"}, commands)),
            R"(["+Closed"][]["+Closed"]["-Closed","+Broken"])");
}

}  // namespace
}  // namespace strata::test
