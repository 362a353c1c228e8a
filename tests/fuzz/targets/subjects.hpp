// The project's own charts, and ways to put a chart through its paces.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "strata/crowd.hpp"
#include "strata/scenario.hpp"

namespace strata::fuzz {

using Programs = std::map<std::string, Program<StandIn>, std::less<>>;

/// The files below a folder of the project whose names end so, in order.
std::vector<std::filesystem::path> own_files(std::string_view folder, std::string_view ending);
std::vector<std::string> contents_of(const std::vector<std::filesystem::path>& files);

/// With small budgets, since a fuzzer writes endless scripts all the time.
std::shared_ptr<const ScriptEngine> scripts();
/// Functions return zero, and the log is formatted and dropped.
Result<Program<StandIn>> link_alone(const Chart& chart);

/// The charts of charts/ and of subjects/, by file name.
const Programs& subjects();
/// The subject of that name, or else everything.scxml.
const Program<StandIn>& subject(std::string_view name);
/// Removes the first line of an input, which names its subject.
const Program<StandIn>& take_subject(std::string_view& input);

/// A machine and a crowd that are sent the same events.
struct Cast {
  /// Starts them. The crowd has a gap, and a member that has been replaced.
  explicit Cast(const Program<StandIn>& program);

  /// Sends one of the chart's events, lets time pass, and reads all that a View shows.
  void play(std::size_t turn);
  void play_turns();

  Chart chart;
  StandIn object;
  Machine<StandIn> machine;
  std::vector<StandIn> objects{4};
  Crowd<StandIn> crowd;
};

inline constexpr std::size_t turns = 8;

/// The same turn for a machine alone.
void play_turn(Machine<StandIn>& machine, StandIn& object, std::size_t turn);

/// Requires a value or errors, not both, and formats the diagnostics.
void check_diagnostics(bool has_value, std::span<const Diagnostic> diagnostics);

template <class T>
bool accepted(const Result<T>& result) {
  check_diagnostics(static_cast<bool>(result), result.diagnostics());
  return static_cast<bool>(result);
}

}  // namespace strata::fuzz
