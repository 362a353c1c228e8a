// The W3C's SCXML 1.0 tests, unmodified, through `strata run` in virtual time.
#include <gmock/gmock.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "support/process.hpp"

namespace strata::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view w3c_folder = STRATA_SHARED_DIR "/w3c/";

/// A run of one test for a minute of game time, which is longer than any of its timeouts.
struct W3cRun : Finished {
  explicit W3cRun(const std::string& file)
      : Finished(run_strata(
            {"run", std::string(w3c_folder) + file, "--scenario", "-", "--format", "json"},
            "step 60s\n")) {
    std::istringstream lines(out);
    for (std::string line; std::getline(lines, line);) {
      const nlohmann::json frame = nlohmann::json::parse(line);
      if (!frame.contains("active")) continue;
      if (frame.at("done").get<bool>()) final_state = frame.at("active").at(0);
      for (const nlohmann::json& change : frame.at("changes")) changes.push_back(change);
      for (const nlohmann::json& entry : frame.at("log")) {
        const nlohmann::json value = entry.value("value", nlohmann::json());
        log.push_back(entry.at("label").get<std::string>() + '|' +
                      (value.is_string() ? value.get<std::string>() : value.dump()));
      }
    }
  }

  std::string final_state;  // empty unless the chart finished
  std::vector<std::string> changes;
  std::vector<std::string> log;  // "label|value"
};

class W3c : public testing::Test {
 protected:
  void SetUp() override {
    if (index_.empty()) GTEST_SKIP() << "there are no tests in " << w3c_folder;
  }

  /// The tests that index.tsv lists as this kind.
  std::vector<std::string> files_of(std::string_view wanted) const {
    std::vector<std::string> files;
    std::istringstream rows(index_);
    for (std::string file, kind, section; rows >> file >> kind >> section;)
      if (kind == wanted) files.push_back(file);
    return files;
  }

  int count_passes(std::string_view kind) const {
    const std::vector<std::string> files = files_of(kind);
    int passes = 0;
    for (const std::string& file : files) {
      const W3cRun run(file);
      if (run.final_state == "pass" && run.status == 0)
        ++passes;
      else
        ADD_FAILURE() << file << " exits " << run.status << ":\n" << run.out << run.err;
    }
    std::cout << kind << ": " << passes << " of " << files.size() << " pass\n";
    return passes;
  }

 private:
  std::string index_ = file_contents(std::string(w3c_folder) + "index.tsv");
};

TEST_F(W3c, MandatoryTestsPass) { EXPECT_EQ(count_passes("mandatory"), 161); }

TEST_F(W3c, OptionalTestsPass) { EXPECT_EQ(count_passes("optional"), 21); }

TEST_F(W3c, EachManualTestIsAssertedBelow) {
  EXPECT_THAT(files_of("manual"),
              ElementsAre("test178.scxml", "test230.scxml", "test250.scxml", "test301.scxml",
                          "test307.scxml", "test313.scxml", "test314.scxml", "test415.scxml"));
}

TEST_F(W3c, Manual178KeepsFieldsOfTheSameName) {
  const W3cRun run("test178.scxml");
  EXPECT_EQ(run.final_state, "final");
  EXPECT_THAT(run.log, ElementsAre("_event |event1 Var1=2 Var1=3"));
}

TEST_F(W3c, Manual230ForwardsAnEventUnchanged) {
  const W3cRun run("test230.scxml");
  EXPECT_EQ(run.final_state, "final");
  constexpr std::size_t fields = 7;  // the parent and the child each log them
  ASSERT_EQ(run.log.size(), 2 * fields) << run.out;
  EXPECT_EQ(run.log[0], "name is |childToParent");
  for (std::size_t i = 0; i < fields; ++i) EXPECT_EQ(run.log[i], run.log[fields + i]);
}

TEST_F(W3c, Manual250RunsTheExitActionsOfACancelledChild) {
  EXPECT_THAT(W3cRun("test250.scxml").log, ElementsAre("|Exiting sub01", "|Exiting sub0"));
}

TEST_F(W3c, Manual301RefusesAChartWhoseScriptCannotBeRead) {
  const W3cRun run("test301.scxml");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out + run.err, HasSubstr("unreadable-reference"));
  EXPECT_THAT(run.changes, ElementsAre());
}

TEST_F(W3c, Manual307ReadsUnboundDataLikeAMissingProperty) {
  EXPECT_THAT(W3cRun("test307.scxml").log,
              ElementsAre("entering s0 value of Var 1 is: |null", "no error in s0|null",
                          "entering s1, value of non-existent substructure of Var 1 is: |null",
                          "No error in s1|null"));
}

TEST_F(W3c, Manual313RaisesAnErrorForAnIllegalExpression) {
  EXPECT_EQ(W3cRun("test313.scxml").final_state, "pass");
}

TEST_F(W3c, Manual314RaisesThatErrorOnlyWhenItIsEvaluated) {
  EXPECT_THAT(W3cRun("test314.scxml").changes,
              ElementsAre("+s0", "+s01", "-s01", "+s02", "-s02", "+s03", "-s03", "-s0", "+pass"));
}

TEST_F(W3c, Manual415HaltsInATopLevelFinalState) {
  const W3cRun run("test415.scxml");
  EXPECT_EQ(run.final_state, "final");
  EXPECT_THAT(run.changes, ElementsAre("+final"));
}

}  // namespace
}  // namespace strata::test
