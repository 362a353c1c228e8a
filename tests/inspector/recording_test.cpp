// Reading recordings, whole and damaged.
#include "inspector/recording.hpp"

#include <gmock/gmock.h>

#include "inspector/export.hpp"
#include "recorder/tape.hpp"
#include "support/files.hpp"
#include "support/fixture.hpp"

namespace strata::test {
namespace {

using inspector::read_recording;
using inspector::Recording;
using testing::HasSubstr;

std::string version_one() {
  return file_contents(STRATA_SOURCE_DIR "/tests/inspector/version1.jsonl");
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::size_t records_in(const std::string& bytes) {
  const Result<Recording> recording = read_recording(bytes, "run.jsonl");
  EXPECT_EQ(recording.report(), "");
  return recording ? recording->records().size() : 0;
}

// Every release must open this file, so it is never written anew.
TEST(ReadRecording, OpensVersionOne) {
  const Recording recording = value_of(read_recording(version_one(), "version1.jsonl"));
  EXPECT_FALSE(recording.problem());
  EXPECT_EQ(value_of(inspector::export_scenario(recording, recording.records().size())),
            R"(chart fighter.scxml
active Idle Tall
set on_floor = false
send jump
send dash
active Dash Tall
send hit damage=1
step 200ms
active Idle Tall
step 120ms
send dash
send attack
active Attack Tall
send crouch
set can_stand() = true
send recover
active Idle Tall
send hit damage=2
active Idle Tall
send die
active Dead
expect hp === 1
)");
}

TEST(ReadRecording, OpensACutOffFileUpToItsLastWholeLine) {
  const std::string bytes = version_one();
  const std::size_t last_line = bytes.rfind('\n', bytes.size() - 2) + 1;
  const std::size_t all = records_in(bytes);
  for (std::size_t size = last_line; size < bytes.size() - 1; size += 3)
    ASSERT_EQ(records_in(bytes.substr(0, size)), all - 1) << size;
  EXPECT_EQ(records_in(bytes.substr(0, last_line) + std::string(100, '\0')), all - 1);
  EXPECT_EQ(records_in(bytes.substr(0, 10)), 0U);
}

TEST(ReadRecording, TakesItsBytesInAnyPieces) {
  const std::string bytes = version_one();
  Recording recording("run.jsonl");
  for (const char& byte : bytes) recording.append({&byte, 1});
  EXPECT_EQ(recording.whole_lines(), bytes);
  EXPECT_EQ(recording.records().size(), records_in(bytes));
}

TEST(ReadRecording, OpensAFileAsAnEditorSavesIt) {
  const std::string bytes = version_one();
  const std::size_t all = records_in(bytes);
  EXPECT_EQ(records_in("\xEF\xBB\xBF" + bytes), all);
  EXPECT_EQ(records_in(replaced(bytes, "\n", "\r\n")), all);
  EXPECT_EQ(records_in(replaced(bytes, "\n", " \n\n")), all);
  EXPECT_EQ(records_in(bytes.substr(0, bytes.size() - 1)), all);
}

TEST(ReadRecording, PassesOverRecordsAndFieldsThatItDoesNotKnow) {
  const std::string bytes = version_one();
  EXPECT_EQ(
      records_in(replaced(bytes, R"("time":)", R"("new":[],"time":)") + "{\"type\":\"new\"}\n"),
      records_in(bytes));
}

TEST(ReadRecording, RefusesAForeignOrNewerFile) {
  for (const char* foreign :
       {"{\"format\":\"other\"}\n", "{\"a\":1}", "[1]\n", "{\n", "\xFF\xFE{"}) {
    const Result<Recording> recording = read_recording(foreign, "x.jsonl");
    EXPECT_FALSE(recording);
    EXPECT_EQ(recording.report(),
              "x.jsonl:1: error: this is not a Strata recording [not-a-recording]\n");
  }
  EXPECT_FALSE(read_recording(replaced(version_one(), "\n", "\r"), "x.jsonl"));
  const Result<Recording> newer =
      read_recording(replaced(version_one(), R"("version":1)", R"("version":3)"), "x.jsonl");
  EXPECT_FALSE(newer);
  EXPECT_THAT(newer.report(),
              HasSubstr("a version 3 recording, and this release reads up to version 2"));
}

TEST(ReadRecording, StopsAtADamagedLineAndSaysWhy) {
  const std::string bytes = version_one();
  const auto line = static_cast<std::uint32_t>(std::count(bytes.begin(), bytes.end(), '\n')) + 1;
  const std::pair<const char*, const char*> damages[] = {
      {R"({"type":"change","ti)", "not a JSON object"},
      {R"({"type":"change"})", "key 'time' not found"},
      {R"({"type":"change","time":-1})", "not a count of nanoseconds"},
      {R"({"type":"change","time":1,"entered":["Nowhere"]})", "no state 'Nowhere'"},
      {R"({"type":"change","time":1,"entered":7})", "a field is wrong"},
      {R"({"type":"select","time":1,"candidates":[{"transition":"X/9","verdict":"taken"}]})",
       "no transition 'X/9'"},
      {R"({"type":"select","time":1,"candidates":[{"verdict":"maybe"}]})", "unknown word 'maybe'"},
      {R"({"type":"chart","sources":[{"name":"a","text":"<"}]})", "its chart does not load"}};
  for (const auto& [damage, cause] : damages) {
    std::string damaged = bytes;
    damaged.append(damage).append("\n").append(bytes);
    const Result<Recording> recording = read_recording(damaged, "x.jsonl");
    ASSERT_TRUE(recording) << damage;
    EXPECT_EQ(recording->whole_lines(), bytes);
    EXPECT_EQ(recording.diagnostics().at(0).line, line);
    EXPECT_THAT(recording.report(), HasSubstr(cause));
  }
}

TEST(ReadRecording, RebuildsAChartOfManyFilesWhateverTheirNamesAndEncodings) {
  const auto include = [](const std::string& href) {
    return R"(<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href=")" + href + R"("/>)";
  };
  const Resolver assets = [](std::string_view reference, std::string_view /*from*/) {
    const bool is_first = reference == "legs";
    return Asset{is_first ? "asset 17" : "asset 4",
                 std::string(R"(<?xml version="1.0" encoding="ISO-8859-1"?>)") +
                     R"(<state xmlns="http://www.w3.org/2005/07/scxml" id=")" +
                     (is_first ? "F\xFC\xDF" : "Arm") + R"("/>)"};
  };
  Tape tape;
  Rig rig(value_of(
      load_text(scxml("<parallel id='P'>" + include("legs") + include("arms") + "</parallel>"),
                "hero", {assets})));
  rig.machine().observe(tape.recorder);
  rig.start();
  const Recording recording = value_of(read_recording(tape.bytes, "run.jsonl"));
  const Chart& chart = recording.charts().at(0).chart;
  EXPECT_EQ(chart.state_info(2).name, "Füß");
  EXPECT_EQ(chart.state_info(3).name, "Arm");
}

}  // namespace
}  // namespace strata::test
