// Builds the Report of one scenario command from what the machine does and logs, and from the
// command's own failures.
#pragma once

#include "strata/scenario.hpp"

namespace strata::detail::inline scenario {

class Reporter final : public Observer {
 public:
  /// `file` is the scenario's path.
  explicit Reporter(std::string file) : file_(std::move(file)) {}

  /// Starts an empty report. There is no command while the machine starts.
  void begin(const Command* command);
  void end();
  const Command& command() const { return *command_; }
  const Report& report() const { return report_; }
  bool took_transition() const { return took_transition_; }

  /// Adds an error at this offset in the command.
  void fail(Ending ending, std::size_t offset, std::string code, std::string message);
  void remark(Severity severity, std::string code, std::string message);
  void add(Ending ending, Diagnostic diagnostic);
  /// Adds the diagnostics about the file that the command names. False if one is an error.
  bool succeeded(const std::vector<Diagnostic>& diagnostics, Ending otherwise);
  void record(const Chart& chart, const LogEntry& entry);
  void add_log(std::string_view label, Value value);

 private:
  void add_change(bool entered, const View& machine, Index state);
  bool has_room(std::size_t bytes);
  void on_exit(const View& machine, Index state) override;
  void on_transition(const View& machine, Index transition) override;
  void on_enter(const View& machine, Index state) override;
  void on_finish(const View& machine) override;

  std::string file_;
  const Command* command_ = nullptr;
  Report report_;
  std::size_t report_bytes_ = 0;
  bool cleaning_up_ = false;
  bool took_transition_ = false;
};

}  // namespace strata::detail::inline scenario
