// Recording a machine for `strata inspect`. Link strata::recorder.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "strata/observer.hpp"

namespace strata {

/// Writes down what one machine or crowd member does: `machine.observe(recorder)`. Attach it before
/// `start` if the recording is to be exported as a scenario. docs/inspector.md gives the format.
class Recorder final : public Observer {
 public:
  /// Takes one whole line, and returns why it could not; empty on success.
  using Sink = std::function<std::string(std::string_view line)>;

  /// Replaces an earlier recording at `path`, which is UTF-8, but no other file. Each line is
  /// flushed, so a crash loses none. A failure goes to `log`, or else to spdlog's default logger.
  explicit Recorder(std::string_view path, LogSink log = {});
  explicit Recorder(Sink sink, LogSink log = {});
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() override;

  /// Why recording stopped; empty while all is well. The machine runs on regardless.
  const std::string& error() const;
  /// Writes the clock now. While nothing else changes, it is written ten times a game second.
  void flush();

  void on_select(const View& machine, const Event& event,
                 std::span<const Candidate> candidates) override;
  void on_go_to(const View& machine, Index state) override;
  void on_exit(const View& machine, Index state) override;
  void on_enter(const View& machine, Index state) override;
  void on_finish(const View& machine) override;
  void on_log(const View& machine, const LogEntry& entry) override;
  void on_call(const View& machine) override;
  void on_return(const View& machine) override;
  void on_replace(const View& machine) override;

 private:
  class Writer;
  std::unique_ptr<Writer> writer_;
};

/// What the first line of every recording begins with.
inline constexpr std::string_view recording_signature = R"({"format":"strata-recording")";
inline constexpr int recording_version = 2;

/// The value that some JSON in a recording stands for; nothing if it stands for none.
std::optional<Literal> recorded_value(std::string_view json);
/// A recording's word for each MachineStatus, and for each Verdict.
inline constexpr std::array<std::string_view, 4> recorded_statuses = {"unstarted", "running",
                                                                      "finished", "stopped"};
inline constexpr std::array<std::string_view, 11> recorded_verdicts = {
    "taken",    "guard_false", "guard_failed", "spent",    "too_early", "cooling_down",
    "shadowed", "handled",     "consumed",     "conflict", "not_drawn"};

/// How a recording names a transition: its source, a slash, and its position there from 0.
std::string transition_key(const Chart& chart, Index transition);

}  // namespace strata
