// Where `run` and `test` get their commands.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "strata/scenario.hpp"

namespace strata::cli {

/// A scenario file, or the standard input for "-". It flushes the standard output before it waits,
/// so that a program on the other end of a pipe gets each answer before it asks again.
class ScenarioInput {
 public:
  explicit ScenarioInput(const std::string& path);
  ScenarioInput(const ScenarioInput&) = delete;
  ScenarioInput& operator=(const ScenarioInput&) = delete;
  ~ScenarioInput();

  const std::string& name() const { return name_; }
  /// As `ScenarioReader::next`; once the file cannot be read, always that error.
  std::optional<Result<Command>> next();
  /// Whether the first command but `chart` is a `start`. It reads that far, and `next` loses
  /// nothing.
  bool gives_start_values();
  /// Empty if the file could be opened.
  const std::vector<Diagnostic>& failure() const { return failure_; }

 private:
  std::optional<Result<Command>> read_command();
  std::string_view read();
  void fail(const std::string& cause);

  std::string name_;
  std::vector<char> buffer_;
  std::vector<Diagnostic> failure_;
  ScenarioReader reader_;
  int descriptor_;
  std::deque<Result<Command>> read_ahead_;
};

/// The exit status for a command that ended so.
int status_of(Ending ending);

}  // namespace strata::cli
