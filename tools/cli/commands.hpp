// The subcommands of `strata`. Each returns the exit status; main.cpp fills in their options.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace strata::cli {

inline constexpr int exit_fine = 0;
inline constexpr int exit_at_fault = 1;  // the chart or an expectation
inline constexpr int exit_unusable = 2;  // wrong usage, or a file that cannot be read or written

inline constexpr std::string_view scenario_help =
    R"(A scenario has one command a line, and # starts a comment:
  chart player.scxml            Name the chart, for `strata test`
  start hp=50 sight=20          Give start values; only as the first command
  send hit damage=3             Send an event, with any payload
  send volume = 3               Send one whose payload is one value
  set on_floor = false          Set a variable
  set can_stand() = true        Set what a function returns, or Math.random()
  when Jump set speed = 0       Set on that state's next entry, as a hook would
  step 16ms                     Advance virtual time by one step
  goto Stunned                  Enter a state, as a transition would
  finish anim                   End the game's invocation with this id or src
  active Jump Normal            Fail unless exactly these leaves are active
  expect hp == 3                Fail unless the expression holds
  called strike(4)              Fail unless the chart has just called this
  sent open                     Fail unless it has just sent this to the game
  save FILE, load FILE          Write or restore a save file
  reload CHART                  Hot-reload onto that chart)";

/// How every subcommand loads charts.
struct Loading {
  std::string root;  // below which a chart may read other files; if empty, its own folder
  std::string datamodel;
};

// In all of these, an empty `output` means the standard output.

struct ValidateOptions {
  std::vector<std::string> paths;
  Loading loading;
  std::string format = "text";
  bool strict = false;
  std::size_t effort = 1;
};

struct RunOptions {
  std::string chart;
  Loading loading;
  std::string scenario = "-";
  std::string format = "text";
  std::string record;
  std::uint64_t seed = 0;
};

struct TestOptions {
  std::vector<std::string> paths;
  Loading loading;
  std::string junit;
  bool coverage = false;
  std::uint64_t seed = 0;
};

struct DrawOptions {
  std::string chart;
  Loading loading;
  std::string output;
  std::string format;  // svg, png, dot or mermaid; empty when not given
  std::string state;
  std::optional<unsigned> depth;  // at least 1
};

struct HeaderOptions {
  std::string chart;
  Loading loading;
  std::string output;
  std::string name_space;  // empty when not given
  std::string depfile;     // likewise
};

struct InspectOptions {
  std::string file;  // a chart or a recording
  Loading loading;
  int port = 0;  // 0 for any free port
};

int validate(const ValidateOptions& options);
int run(const RunOptions& options);
int test(const TestOptions& options);
int draw(const DrawOptions& options);
int header(const HeaderOptions& options);
int inspect(const InspectOptions& options);

}  // namespace strata::cli
