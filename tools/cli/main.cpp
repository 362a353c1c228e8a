// The command line of `strata`.
#include <CLI/CLI.hpp>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "commands.hpp"
#include "console.hpp"
#include "strata/chart.hpp"

namespace strata::cli {
namespace {

/// A subcommand that owns its options, and leaves its exit status in `status`.
template <class Options>
std::pair<CLI::App&, Options&> add_command(CLI::App& app, int& status, const char* name,
                                           int (*entry)(const Options&), const char* summary) {
  const auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand(name, summary);
  command.callback([&status, entry, options] { status = entry(*options); });
  command
      .add_option("--root", options->loading.root,
                  "Let charts read files below this folder, not their own")
      ->type_name("FOLDER")
      ->check(CLI::Validator(CLI::ExistingDirectory).description(""));
  command
      .add_option("--datamodel", options->loading.datamodel,
                  "The data model of charts that name none")
      ->type_name("NAME")
      ->check(CLI::IsMember({"game", "ecmascript", "null"}).description(""));
  return {command, *options};
}

void add_chart(CLI::App& command, std::string& chart) {
  command.add_option("CHART", chart, "An SCXML file")->type_name("")->required();
}

void add_paths(CLI::App& command, std::vector<std::string>& paths, const char* summary) {
  command.add_option("PATH", paths, summary)->type_name("")->required();
}

void add_file(CLI::App& command, const char* flags, std::string& file, const char* summary) {
  command.add_option(flags, file, summary)->type_name("FILE");
}

void add_format(CLI::App& command, std::string& format, const std::vector<std::string>& formats,
                const char* summary) {
  command.add_option("--format", format, summary)
      ->type_name(CLI::detail::join(formats, "|"))
      ->check(CLI::IsMember(formats).description(""));
}

void add_seed(CLI::App& command, std::uint64_t& seed) {
  command.add_option("--seed", seed, "Seed Math.random(); 0 by default")->type_name("N");
}

void add_validate(CLI::App& app, int& status) {
  auto [command, options] =
      add_command(app, status, "validate", validate, "Find the bugs in charts");
  add_paths(command, options.paths, "Charts, or folders to search for *.scxml");
  command.add_flag("--strict", options.strict, "Fail on warnings too");
  command.add_option("--effort", options.effort, "Search this many times as far")
      ->type_name("N")
      ->check(CLI::Range(1, 1000).description(""));
  add_format(command, options.format, {"text", "json", "sarif"}, "json is one object a problem");
}

void add_run(CLI::App& app, int& status) {
  auto [command, options] =
      add_command(app, status, "run", run, "Run a chart from a scenario, or at a prompt");
  add_chart(command, options.chart);
  add_file(command, "--scenario", options.scenario, "The commands; - or none for standard input");
  add_format(command, options.format, {"text", "json"}, "json is one object a command");
  add_file(command, "--record", options.record, "Write a recording for `strata inspect`");
  add_seed(command, options.seed);
  command.footer(std::string(scenario_help));
}

void add_test(CLI::App& app, int& status) {
  auto [command, options] = add_command(app, status, "test", test, "Run scenarios as tests");
  add_paths(command, options.paths, "Scenarios, or folders to search for *.scenario");
  command.add_flag("--coverage", options.coverage,
                   "List the states and transitions that were missed");
  add_file(command, "--junit", options.junit, "Write the results as JUnit XML");
  add_seed(command, options.seed);
  command.footer(std::string(scenario_help));
}

void add_draw(CLI::App& app, int& status) {
  auto [command, options] = add_command(app, status, "draw", draw, "Draw a chart");
  add_chart(command, options.chart);
  add_file(command, "-o,--output", options.output, "Write here, not to standard output");
  add_format(command, options.format, {"svg", "png", "dot", "mermaid"},
             "By default the output's extension, or else svg");
  command.add_option("--state", options.state, "Draw only this state and what it holds")
      ->type_name("ID");
  command.add_option("--depth", options.depth, "Draw only this many levels of states")
      ->type_name("N")
      ->check(CLI::Range(1, 1'000'000).description(""));
}

void add_header(CLI::App& app, int& status) {
  auto [command, options] =
      add_command(app, status, "header", header, "Write a C++ header of a chart's ids");
  add_chart(command, options.chart);
  add_file(command, "-o,--output", options.output, "Write here, not to standard output");
  command.add_option("--namespace", options.name_space, "The C++ namespace of the ids")
      ->type_name("NAME");
  add_file(command, "--depfile", options.depfile, "Also list the chart's files, as a Make rule");
}

void add_inspect(CLI::App& app, int& status) {
  auto [command, options] =
      add_command(app, status, "inspect", inspect, "Watch a chart or a recording in the browser");
  command.add_option("FILE", options.file, "A chart to simulate, or a recording to follow")
      ->type_name("")
      ->required();
  command.add_option("--port", options.port, "The port on loopback; by default any free one")
      ->type_name("N")
      ->check(CLI::Range(0, 65535).description(""));
}

int refuse_usage(const CLI::App& app, const CLI::ParseError& error) {
  if (const std::vector<CLI::App*> chosen = app.get_subcommands(); !chosen.empty())
    return refuse(error.what() + ("; see `strata " + chosen[0]->get_name() + " --help`"));
  if (app.remaining().empty()) {
    std::fputs(app.help().c_str(), stderr);
    return exit_unusable;
  }
  std::vector<std::string_view> names;
  for (const CLI::App* command : app.get_subcommands({})) names.emplace_back(command->get_name());
  const std::string given = app.remaining()[0];
  const std::string guess = did_you_mean(given, names);
  return refuse("no command '" + given + "'" + (guess.empty() ? "; see `strata --help`" : guess));
}

int dispatch(int argc, char** argv) {
  open_console();
  CLI::App app("Checks, runs, tests and draws SCXML statecharts.", "strata");
  app.set_version_flag("--version", "strata " STRATA_VERSION, "Print the version and exit");
  app.allow_windows_style_options(false);  // there too, /charts is a path
  app.require_subcommand(1);
  app.get_formatter()->column_width(32);

  int status = exit_fine;
  for (const auto add : {add_validate, add_run, add_test, add_draw, add_header, add_inspect})
    add(app, status);
  app.footer(
      "`strata SUBCOMMAND --help` lists the options of each.\n"
      "Exit status: 0 fine, 1 the chart or an expectation is at fault,\n"
      "2 wrong usage or an unreadable file.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return refuse_usage(app, error);
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    return refuse(std::string("cannot write the output: ") + std::strerror(errno));
  return status;
}

}  // namespace
}  // namespace strata::cli

int main(int argc, char** argv) { return strata::cli::dispatch(argc, argv); }
