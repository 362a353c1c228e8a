// Scenarios: a chart run without its game, one command a line. Link strata::scenario.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "strata/load.hpp"
#include "strata/machine.hpp"
#include "strata/observer.hpp"

namespace strata {

namespace limits {
inline constexpr std::size_t scenario_line_bytes = std::size_t{4} << 20;
/// The changes, log and warnings of one Report. Past it, the rest are left out with a warning.
inline constexpr std::size_t report_bytes = std::size_t{128} << 20;
}  // namespace limits

/// The value as a scenario writes it, with a string in quotes.
std::string to_literal(Value value);
/// Always valid JSON: no value, NaN and the infinities are null, and bad UTF-8 is U+FFFD.
std::string to_json(Value value);

enum class CommandKind : std::uint8_t {
  none,  // a blank line or a comment
  chart,
  send,
  set,
  set_result,  // set can_stand() = true
  step,
  active,
  expect,
  save,
  load,
  reload,
  start,  // start hp=50
  go_to,
  sent,
  finish,
  called,       // called strike
  called_with,  // called strike(4)
};

/// A field, a start value, or a state, which has no value. An argument of a call has no name, and
/// nor has a payload that is one value.
struct Argument {
  std::string name;
  Literal value;
  std::uint32_t offset = 0;  // of its name in `Command::text`
};

/// One line of a scenario. A command that is made in code may leave out its position.
struct Command {
  CommandKind kind = CommandKind::none;
  std::string subject;  // the event, state, invocation, variable, function, expression or path
  std::vector<Argument> arguments;  // those, or the parts of a vector that is `set`
  Literal value;                    // of a `set`
  Duration duration;                // of a `step`
  Argument when;  // the state whose next entry a `set` waits for, if it has a name

  std::string text;  // the line as written
  std::uint32_t line = 0;
  std::uint32_t offset = 0;  // of `subject` in `text`
};

/// The line that `parse_command` reads as this command.
std::string to_string(const Command& command);

/// `file` and `line` are for diagnostics, whose code is "scenario-syntax" or "scenario-encoding".
Result<Command> parse_command(std::string_view text, std::string_view file = {},
                              std::uint32_t line = 1);
/// Every command of a scenario, without its blank lines and comments, or every mistake in it.
Result<std::vector<Command>> parse_scenario(std::string_view text, std::string_view file = {});

/// Parses a scenario as it arrives, and keeps only the line that it is reading.
class ScenarioReader {
 public:
  /// Gives the next bytes, valid until it is called again, or none at the end.
  using Input = std::function<std::string_view()>;

  ScenarioReader(std::string file, Input input);

  /// The next command or malformed line; nothing at the end. Input that is neither UTF-8 nor
  /// UTF-16 with a byte order mark, or a line past the limit, is an error that ends it.
  std::optional<Result<Command>> next();

 private:
  bool read_line();
  void convert_if_wide();

  std::string file_;
  Input input_;
  std::string_view unread_;
  std::string line_;
  std::string fault_;  // in a scenario that had to be converted
  std::uint32_t number_ = 0;
  bool after_return_ = false;
  bool ended_ = false;
};

/// How a command went, from best to worst.
enum class Ending : std::uint8_t {
  ok,
  failed,     // a check, such as `expect`, does not hold
  invariant,  // a game:invariant does not hold
  runaway,    // the chart passed a limit
  refused,    // the command does not suit the chart, and changed nothing
  unusable,   // the line is malformed, or a file cannot be read or written
};

struct Change {
  bool entered = false;  // or else exited
  std::string_view state;
};

/// A `<log>`; or an action element of the game's own namespace or an event that left the chart,
/// labelled with its name.
struct Logged {
  std::string label;
  Literal value;
};

/// What one command did. Valid until the next.
struct Report {
  Ending ending = Ending::ok;
  /// Errors say why it is not ok; that of an invariant or a runaway points into the chart. Warnings
  /// are error events that the chart did not handle, and what a load or a reload could not keep.
  std::vector<Diagnostic> diagnostics;
  std::vector<Change> changes;  // without the clean-up after a top-level final state
  std::vector<Logged> log;
};

/// Takes the place of the game's object.
struct StandIn {
  /// What declared functions return, by name. The rest return the zero of their type. That of
  /// "Math.random" fixes the rolls.
  std::map<std::string, Literal, std::less<>> results;
};

struct SimulationOptions {
  /// The scenario's path. Diagnostics name it, and paths in commands start from its folder.
  std::string file;
  std::uint64_t seed = 0;
  std::shared_ptr<const ScriptEngine> scripts;
  LoadOptions load;  // for `reload`
};

/// Runs a chart without its game, in virtual time, and checks its invariants.
class Simulation {
 public:
  /// Fails for a chart that cannot run, such as one of an unsupported data model.
  static Result<Simulation> create(const Chart& chart, SimulationOptions options = {});

  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// The observer must outlive the simulation. Add it before `start` to see everything.
  void observe(Observer& observer) { machine().observe(observer); }

  /// Call it before any command but `start`, or again to begin afresh.
  const Report& start();
  /// A `chart` command does nothing here. `save`, `load` and `reload` reach any file, so check the
  /// kind of a command that comes from a stranger.
  const Report& execute(const Command& command);
  const Report& execute(std::string_view line);

  View view() const;
  /// These two keep their addresses when the simulation is moved.
  Machine<StandIn>& machine();
  StandIn& object();

 private:
  class Session;
  explicit Simulation(std::unique_ptr<Session> session);

  std::unique_ptr<Session> session_;
};

/// The file that `path` means when the scenario at `scenario` names it.
std::string path_from_scenario(std::string_view scenario, std::string_view path);

/// Whether the path ends in .scxml or .scenario, and so is no place for a tool's output.
bool names_chart_or_scenario(std::string_view path);

/// An error that points `offset` bytes into the command's line.
Diagnostic diagnose(const Command& command, std::string_view file, std::size_t offset,
                    std::string code, std::string message);

}  // namespace strata
