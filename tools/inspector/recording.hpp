// Reading what strata::Recorder writes. docs/inspector.md gives the format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "inspector/recorded_chart.hpp"
#include "strata/scenario.hpp"

namespace strata::inspector {

/// A longer recording opens up to here.
inline constexpr std::size_t max_recording_bytes = std::size_t{256} << 20;

using Values = std::vector<std::pair<std::string, Literal>>;

struct RecordedCandidate {
  Index transition = 0;
  Verdict verdict = Verdict::taken;
  Values readings;
};

/// What a replay needs of a line. The rest is checked, and is only for the page to show.
struct Record {
  enum class Kind : std::uint8_t { state, select, change, log };

  Kind kind = Kind::log;
  bool by_game = false;
  std::optional<MachineStatus> status;
  std::size_t chart = 0;  // in `Recording::charts()`
  Duration time;
  std::optional<Duration> call;  // when the game's call began, if it did this first
  std::optional<std::string> event;
  Values values;              // the variables that changed, or the event's payload
  std::optional<Index> goal;  // of the game's go_to
  std::vector<Index> exited;
  std::vector<Index> entered;  // for a `state`, all that are active
  std::vector<RecordedCandidate> candidates;
};

class Recording {
 public:
  /// `name` is for diagnostics.
  explicit Recording(std::string name) : name_(std::move(name)) {}

  /// Takes the next bytes. A line that is not yet whole waits for more. The first line that cannot
  /// be read is the `problem()`, and ends the recording.
  void append(std::string_view bytes);

  const std::optional<Diagnostic>& problem() const { return problem_; }
  const std::vector<RecordedChart>& charts() const { return charts_; }
  const std::vector<Record>& records() const { return records_; }
  /// All the bytes that were given, and the part of them that was read without a problem.
  std::string_view bytes() const { return bytes_; }
  std::string_view whole_lines() const { return bytes().substr(0, read_); }

 private:
  void read_line(std::string_view line);
  void fail(std::string code, std::string message);

  std::string name_;
  std::string bytes_;
  std::size_t read_ = 0;
  std::uint32_t line_ = 1;
  bool has_header_ = false;
  std::optional<Diagnostic> problem_;
  std::vector<RecordedChart> charts_;
  std::vector<Record> records_;
};

/// Refuses what is foreign, newer, or damaged before its first record. Later damage is a warning.
Result<Recording> read_recording(std::string_view bytes, std::string name);

}  // namespace strata::inspector
