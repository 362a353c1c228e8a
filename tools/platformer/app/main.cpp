#include <CLI/CLI.hpp>
#include <cstdio>
#include <optional>
#include <string>

#include "app/terminal.hpp"
#include "app/window.hpp"
#include "strata/recorder.hpp"

namespace platformer {
namespace {

constexpr int exit_fine = 0;
constexpr int exit_at_fault = 1;
constexpr int exit_unusable = 2;

struct Options {
  bool autoplay = false;
  bool headless = false;
  std::string charts = PLATFORMER_CHARTS;
  std::string recording;
  int crowd = 0;
};

/// Prints any diagnostics, and returns the exit status that they call for.
int report(const std::vector<strata::Diagnostic>& diagnostics) {
  std::fputs(strata::to_string(diagnostics).c_str(), stderr);
  for (const strata::Diagnostic& diagnostic : diagnostics)
    if (diagnostic.code == "unreadable-file") return exit_unusable;
  return strata::has_errors(diagnostics) ? exit_at_fault : exit_fine;
}

int run(const Options& options) {
  Notices notices;
  const auto programs = load_programs(options.charts, notices.sink());
  if (const int status = report(programs.diagnostics())) return status;
  const auto level = load_level(options.charts);
  if (const int status = report(level.diagnostics())) return status;

  ChangePrinter printer;
  std::optional<strata::Recorder> recorder;
  Session session(*programs, *level, notices);
  if (options.crowd > 0) {
    const auto fireflies = link_fireflies(programs->enemy.chart(), notices.sink());
    if (const int status = report(fireflies.diagnostics())) return status;
    session.swarm.emplace(*fireflies, static_cast<std::size_t>(options.crowd), level->start);
  }
  if (!options.recording.empty()) {
    recorder.emplace(options.recording, notices.sink());
    if (!recorder->error().empty()) return exit_unusable;
    session.game.player_machine.observe(*recorder);
  }

  std::optional<Window> window;
  if (!options.headless && !window.emplace().error().empty()) {
    std::fprintf(stderr, "No display (%s), so the built-in script plays here instead.\n",
                 window->error().c_str());
    window.reset();
  }
  if (!window) session.game.player_machine.observe(printer);
  if (options.autoplay) session.autoplay.emplace();
  session.game.start();

  int status = exit_fine;
  if (window) {
    session.watch(options.charts);
    session.save_file = user_folder() + "quicksave.json";
    play(*window, session);
  } else if (!play_script(session)) {
    status = exit_at_fault;
  }
  if (recorder) recorder->flush();
  return recorder && !recorder->error().empty() ? exit_unusable : status;
}

}  // namespace
}  // namespace platformer

int main(int argc, char** argv) {
  platformer::Options options;
  CLI::App app("A platformer whose every move is a state in a Strata chart.", "platformer");
  app.add_flag("--autoplay", options.autoplay, "Play the built-in input script");
  app.add_flag("--headless", options.headless,
               "Play that script with no window, and print the player's changes of state");
  app.add_option("--charts", options.charts, "Where the charts and level.txt are")
      ->type_name("FOLDER");
  app.add_option("--crowd", options.crowd, "Add fireflies that run enemy.scxml, and time the chart")
      ->type_name("COUNT")
      ->check(CLI::Range(0, 1'000'000));
  app.add_option("--record", options.recording, "Record the player for `strata inspect`")
      ->type_name("FILE");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? platformer::exit_fine : platformer::exit_unusable;
  }
  return platformer::run(options);
}
