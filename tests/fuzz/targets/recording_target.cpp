// Recordings, as `strata inspect` reads, describes and exports them.
#include "fuzz/targets/subjects.hpp"
#include "fuzz/targets/targets.hpp"
#include "inspector/describe.hpp"
#include "inspector/export.hpp"
#include "strata/recorder.hpp"

namespace strata::fuzz {
namespace {

bool feed_recording(std::string_view input) {
  const Result<inspector::Recording> recording = inspector::read_recording(input, "fuzz.jsonl");
  if (!accepted(recording)) return false;
  for (const inspector::RecordedChart& recorded : recording->charts())
    inspector::chart_json(recorded.chart);

  // An export replays the recording, and takes as long as the game time in it needs.
  std::size_t count = 0;
  while (count < recording->records().size() && recording->records()[count].time < Duration(5.0))
    ++count;
  const Result<std::string> scenario = inspector::export_scenario(*recording, count, scripts());
  if (accepted(scenario))
    require(accepted(parse_scenario(*scenario)), "an export is a scenario:\n" + *scenario);
  return !recording->problem();
}

std::vector<std::string> recording_seeds() {
  std::vector<std::string> seeds = contents_of(own_files("tests/inspector", ".jsonl"));
  for (const auto& [name, program] : subjects()) {
    std::string& lines = seeds.emplace_back();
    Recorder recorder([&lines](std::string_view line) {
      lines += line;
      return std::string();
    });
    StandIn object;
    Machine<StandIn> machine(program);
    machine.observe(recorder);
    machine.start(object);
    for (std::size_t turn = 0; turn < turns; ++turn) play_turn(machine, object, turn);
  }
  return seeds;
}

}  // namespace

const Target recording_target{"recording", feed_recording, recording_seeds};

}  // namespace strata::fuzz
