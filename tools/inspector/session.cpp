#include "inspector/session.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>

#include "strata/paths.hpp"
#include "strata/recorder.hpp"

namespace strata::inspector {
namespace {

namespace fs = std::filesystem;

/// Up to `most` bytes from `offset` on; nothing when it is not a file that can be read.
std::optional<std::string> read_part(const std::string& path, std::size_t offset,
                                     std::size_t most) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(to_path(path), error);
  if (error) return std::nullopt;
  std::ifstream file(to_path(path), std::ios::binary);
  if (!file.seekg(static_cast<std::streamoff>(offset))) return std::nullopt;
  std::string bytes(size > offset ? std::min<std::uintmax_t>(size - offset, most) : 0, '\0');
  file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return bytes;
}

Diagnostic unreadable(const std::string& path) {
  return {.file = path, .code = "unreadable-file", .message = "cannot read this file"};
}

class FollowedRecording final : public Session {
 public:
  FollowedRecording(std::string path, Recording recording)
      : Session(std::move(path), std::move(recording)) {}

  void refresh() override {
    // A game that runs again writes the file anew, and then what was its end is no longer there.
    const std::string_view known = recording_.bytes();
    const std::size_t offset = known.size() - std::min(known.size(), overlap);
    const std::optional<std::string> bytes =
        read_part(path_, offset, recording_.problem() ? overlap : max_recording_bytes);
    file_problem_ = bytes ? "" : to_string(unreadable(path_));
    if (!bytes) return;
    if (bytes->starts_with(known.substr(offset))) {
      recording_.append(std::string_view(*bytes).substr(known.size() - offset));
    } else {
      recording_ = Recording(path_);
      ++generation_;
      refresh();
    }
  }

 private:
  static constexpr std::size_t overlap = 4096;
};

class SimulatedChart final : public Session {
 public:
  SimulatedChart(const std::string& path, Simulation simulation)
      : Session(path, Recording(path)),
        recorder_([this](std::string_view line) { return keep(line); }, [](const LogEntry&) {}),
        simulation_(std::move(simulation)) {
    simulation_.observe(recorder_);
    file_problem_ = outcome_of(simulation_.start());
    watch({});
  }

  void refresh() override {
    const auto is_unchanged = [](const auto& file) {
      return written_at(file.first) == file.second;
    };
    if (std::all_of(watched_.begin(), watched_.end(), is_unchanged)) return;
    // Noted first, so that a save during the reload is not missed.
    for (auto& [name, time] : watched_) time = written_at(name);
    const Report& report = simulation_.execute({.kind = CommandKind::reload, .subject = path_});
    file_problem_ = outcome_of(report);
    watch(report.diagnostics);
  }

  bool is_simulated() const override { return true; }

  std::string command(std::string_view line) override {
    const Result<Command> command = parse_command(line);
    if (!command) return command.diagnostics()[0].message;
    switch (command->kind) {
      case CommandKind::start:
      case CommandKind::send:
      case CommandKind::set:
      case CommandKind::set_result:
      case CommandKind::step:
      case CommandKind::go_to:
      case CommandKind::finish:
      case CommandKind::sent:
      case CommandKind::called:
      case CommandKind::called_with:
      case CommandKind::active:
      case CommandKind::expect:
      case CommandKind::chart:
      case CommandKind::none:
        return outcome_of(simulation_.execute(*command));
      default:
        return "the inspector runs no command that reads or writes a file";
    }
  }

  std::string restart() override { return outcome_of(simulation_.start()); }

  Values results() const override { return {results_.begin(), results_.end()}; }

 private:
  static fs::file_time_type written_at(const std::string& path) {
    std::error_code absent;
    return fs::last_write_time(to_path(path), absent);
  }

  /// The chart's files, and those that keep an edited chart from loading.
  void watch(std::span<const Diagnostic> problems) {
    for (const Source& source : simulation_.view().chart().sources())
      watched_.emplace(source.name, written_at(source.name));
    for (const Diagnostic& problem : problems)
      watched_.emplace(problem.file, written_at(problem.file));
  }

  std::string keep(std::string_view line) {
    recording_.append(line);
    return recording_.problem() ? recording_.problem()->message : "";
  }

  std::string outcome_of(const Report& report) {
    recorder_.flush();
    if (report.ending == Ending::ok) return {};
    std::string text;
    for (const Diagnostic& problem : report.diagnostics)
      if (problem.severity == Severity::error)
        text += problem.file.empty() ? problem.message + '\n' : to_string(problem);
    return text;
  }

  Recorder recorder_;
  Simulation simulation_;
  const decltype(StandIn::results)& results_ = simulation_.object().results;
  std::map<std::string, fs::file_time_type> watched_;
};

}  // namespace

// Generations start from the time, so that a page left open can tell a new server from the old.
Session::Session(std::string path, Recording recording)
    : path_(std::move(path)),
      recording_(std::move(recording)),
      generation_(static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch() /
                                             std::chrono::milliseconds(1))) {}

std::string Session::problem() const {
  return file_problem_ + (recording_.problem() ? to_string(*recording_.problem()) : "");
}

bool is_recording(const std::string& path) {
  const std::string start = read_part(path, 0, 64).value_or("");
  const std::size_t first = start.find_first_of("{<");
  return path.ends_with(".jsonl") || (first != std::string::npos && start[first] == '{');
}

Result<std::unique_ptr<Session>> follow_recording(const std::string& path) {
  const std::optional<std::string> bytes = read_part(path, 0, max_recording_bytes + 1);
  if (!bytes) return std::vector{unreadable(path)};
  Result<Recording> recording = read_recording(*bytes, path);
  if (!recording) return recording.diagnostics();
  return {std::make_unique<FollowedRecording>(path, std::move(*recording)),
          recording.diagnostics()};
}

Result<std::unique_ptr<Session>> simulate_chart(const std::string& path,
                                                const SessionOptions& options) {
  const Result<Chart> chart = load_file(path, options.load);
  if (!chart) return chart.diagnostics();
  Result<Simulation> simulation =
      Simulation::create(*chart, {.scripts = options.scripts, .load = options.load});
  if (!simulation) return simulation.diagnostics();
  return {std::make_unique<SimulatedChart>(path, *std::move(simulation)), chart.diagnostics()};
}

}  // namespace strata::inspector
