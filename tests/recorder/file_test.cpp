// Recording to a file, and what happens when that fails.
#include <gmock/gmock.h>

#include "strata/recorder.hpp"
#include "support/files.hpp"
#include "support/fixture.hpp"

namespace strata::test {
namespace {

constexpr std::string_view two_states =
    R"(<state id="A"><transition event="go" target="B"/></state><state id="B"/>)";

TEST(RecordingFile, HoldsAnEventBeforeItsHooksRun) {
  const TempFolder folder;
  const std::string path = folder.path("käse.jsonl");
  Rig rig(two_states);
  std::string at_entry;
  rig.bind.on_enter("B", [&](Actor&) { at_entry = file_contents(path); });
  Machine<Actor>& machine = rig.machine();
  strata::Recorder recorder(path);
  machine.observe(recorder);  // or crowd.observe(member, recorder)
  rig.start();
  rig.send("go");
  EXPECT_THAT(at_entry, testing::EndsWith("{\"transition\":\"A/0\",\"verdict\":\"taken\"}]}\n"));
  EXPECT_EQ(recorder.error(), "");
}

TEST(RecordingFile, ReplacesAnEarlierRecording) {
  const TempFolder folder;
  const Recorder recorder(
      folder.write("run.jsonl", "{\"format\":\"strata-recording\",\"version\":1}\nold\n"));
  EXPECT_EQ(folder.read("run.jsonl"), "{\"format\":\"strata-recording\",\"version\":2}\n");
}

TEST(RecordingFile, ReplacesNoOtherFile) {
  const TempFolder folder;
  CapturedLog log;
  const Recorder recorder(folder.write("player.scxml", "<scxml/>"), log.sink());
  EXPECT_THAT(recorder.error(),
              testing::EndsWith("player.scxml': it exists and is not a recording"));
  EXPECT_EQ(folder.read("player.scxml"), "<scxml/>");
}

TEST(RecordingFile, ThatCannotBeOpenedIsReported) {
  const TempFolder folder;
  CapturedLog log;
  const Recorder recorder(folder.path("absent/run.jsonl"), log.sink());
  EXPECT_THAT(recorder.error(), testing::StartsWith("cannot record to '" + folder.path()));
  EXPECT_THAT(log.text(), testing::HasSubstr(recorder.error()));
}

TEST(RecordingFile, ThatFillsUpIsReportedOnceAndTheMachineRunsOn) {
  CapturedLog log;
  int lines = 0;
  Recorder recorder(
      [&](std::string_view) { return std::string(++lines < 4 ? "" : "the disk is full"); },
      log.sink());
  Rig rig(two_states);
  rig.machine().observe(recorder);
  rig.start();
  EXPECT_EQ(rig.send("go"), "-A +B");
  EXPECT_EQ(lines, 4);
  EXPECT_EQ(recorder.error(), "the disk is full");
  EXPECT_EQ(log.entries.size(), 1U);
}

}  // namespace
}  // namespace strata::test
