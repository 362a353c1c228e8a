// `strata run`: a chart driven by a scenario, or by someone at a prompt.
#include <array>
#include <iostream>

#include "commands.hpp"
#include "console.hpp"
#include "files.hpp"
#include "scenario_input.hpp"
#include "strata/recorder.hpp"
#include "transcript.hpp"

namespace strata::cli {
namespace {

constexpr int most_failures = 20;

// A failed check is reported and the run goes on; a command that cannot be carried out ends it.
// A program on the other end of a pipe may wait to see the start, so there nothing is read first.
int play(Simulation& simulation, ScenarioInput& input, bool is_piped, Transcript transcript) {
  int failures = 0;
  if (is_piped || !input.gives_start_values()) {
    const Report& start = simulation.start();
    transcript.add(nullptr, start, simulation.view());
    failures = start.ending == Ending::ok ? 0 : 1;
  }
  while (const std::optional<Result<Command>> command = input.next()) {
    if (!*command) {
      print_problems(command->diagnostics());
      return exit_unusable;
    }
    const Report& report = simulation.execute(**command);
    transcript.add(&**command, report, simulation.view());
    if (report.ending >= Ending::refused) return status_of(report.ending);
    if (report.ending != Ending::ok && ++failures == most_failures) {
      refuse("stopping after " + counted(most_failures, "failure"));
      break;
    }
  }
  return failures == 0 ? exit_fine : exit_at_fault;
}

std::string variables(const View& machine) {
  std::string text;
  for (Index i = 0; i < machine.chart().variable_count(); ++i) {
    const std::string& name = machine.chart().variable_info(i).name;
    text += printable("  " + name + " = " + to_literal(machine.get(name))) + '\n';
  }
  return text.empty() ? "  the chart has no variables\n" : text;
}

std::string help(const Chart& chart) {
  std::string events;
  for (Index i = 1; i < chart.event_count(); ++i) events += ' ' + chart.event_info(i).name;
  return std::string(scenario_help) +
         "\nAt this prompt, `vars` lists the variables, and `quit` or Ctrl-D leaves.\n" +
         (events.empty() ? "" : "The chart's events:" + printable(events) + '\n');
}

// Mistakes cost nothing here. The prompt's own words go to the standard error, clear of any JSON.
int converse(Simulation& simulation, Transcript transcript) {
  std::cerr << "Type `help` for the commands, and `quit` to leave.\n";
  const Report& start = simulation.start();
  transcript.add(nullptr, start, simulation.view());
  for (std::string line;;) {
    std::fflush(stdout);
    std::cerr << styled(stderr, Style::cyan, "strata> ");
    if (!std::getline(std::cin, line)) break;
    std::string word = line;
    std::erase_if(word, [](char letter) { return letter == ' ' || letter == '\r'; });
    if (word == "quit" || word == "exit") return exit_fine;
    if (word == "help" || word == "vars") {
      std::cerr << (word == "help" ? help(simulation.view().chart())
                                   : variables(simulation.view()));
    } else if (const Result<Command> command = parse_command(line, {}, 0); !command) {
      print_problems(command.diagnostics());
    } else if (command->kind != CommandKind::none) {
      const Report& report = simulation.execute(*command);
      transcript.add(&*command, report, simulation.view());
    }
  }
  std::cerr << '\n';
  return exit_fine;
}

}  // namespace

int run(const RunOptions& options) {
  // A long scenario spends much of its time in writes of the default size.
  static std::array<char, std::size_t{64} << 10> output_buffer;
  if (!is_interactive(standard_output))
    std::setvbuf(stdout, output_buffer.data(), _IOFBF, output_buffer.size());

  const OpenedChart opened = open_chart(options.chart, load_options(options.loading));
  if (!opened.chart) return opened.status;
  ScenarioInput input(options.scenario);
  print_problems(input.failure());
  if (!input.failure().empty()) return exit_unusable;

  const bool at_prompt = options.scenario == "-" && is_interactive(standard_input);
  std::optional<Recorder> recorder;  // outlives the simulation
  Result<Simulation> simulation =
      Simulation::create(*opened.chart, {.file = at_prompt ? "" : input.name(),
                                         .seed = options.seed,
                                         .scripts = script_engine(),
                                         .load = load_options(options.loading)});
  print_problems(simulation.diagnostics());
  if (!simulation) return exit_at_fault;
  if (!options.record.empty()) {
    recorder.emplace(options.record, [](const LogEntry& /*reported_below*/) {});
    if (!recorder->error().empty()) return refuse(recorder->error());
    simulation->observe(*recorder);
  }

  const auto text = at_prompt ? Transcript::Format::answers : Transcript::Format::text;
  const Transcript transcript(options.format == "json" ? Transcript::Format::json : text);
  const int status = at_prompt ? converse(*simulation, transcript)
                               : play(*simulation, input, options.scenario == "-", transcript);
  if (!recorder) return status;
  recorder->flush();
  return recorder->error().empty() ? status : refuse(recorder->error());
}

}  // namespace strata::cli
