// What people write: charts, expressions and scenarios.
#include <algorithm>

#include "fuzz/targets/subjects.hpp"
#include "fuzz/targets/targets.hpp"
#include "strata/analysis.hpp"

namespace strata::fuzz {
namespace {

/// A chart may refer to itself, and to the subjects by their file names.
bool feed_chart(std::string_view input) {
  const Resolver resolver = [input](std::string_view name, std::string_view /*from*/) -> Asset {
    if (name == "self") return {"self", std::string(input)};
    const auto found = subjects().find(name);
    if (found == subjects().end()) return {.error = "there is no such file"};
    return {found->first, found->second.chart().sources()[0].text};
  };
  const Result<Chart> chart = load_text(input, "self", {resolver});
  if (!accepted(chart)) return false;
  to_string(validate(*chart, {.search_bound = 300, .scripts = scripts()}));
  const Result<Program<StandIn>> program = link_alone(*chart);
  if (!accepted(program)) return false;
  Cast(*program).play_turns();
  return true;
}

std::vector<std::string> own_texts(std::string_view ending) {
  std::vector<std::string> texts = contents_of(own_files("charts", ending));
  for (std::string& text : contents_of(own_files("tests", ending)))
    texts.push_back(std::move(text));
  return texts;
}

std::vector<std::string> chart_seeds() { return own_texts(".scxml"); }

bool feed_expression(std::string_view input) {
  const Program<StandIn>& program = take_subject(input);
  const Result<Expression> expression = compile_expression(program.chart(), input);
  if (!accepted(expression)) return false;
  StandIn object;
  Machine<StandIn> machine(program);
  machine.start(object);
  if (const std::optional<Value> value = machine.evaluate(object, *expression)) to_literal(*value);
  return true;
}

std::vector<std::string> expression_seeds() {
  std::vector<std::string> seeds;
  for (const auto& [name, program] : subjects()) {
    const Chart& chart = program.chart();
    const auto add = [&seeds, line = name + '\n'](const std::string& text) {
      if (!text.empty()) seeds.push_back(line + text);
    };
    for (Index i = 0; i < chart.transition_count(); ++i) add(chart.transition_info(i).cond);
    for (Index i = 0; i < chart.variable_count(); ++i) add(chart.variable_info(i).initial);
    for (Index i = 0; i < chart.invariant_count(); ++i) add(chart.invariant_info(i).cond);
  }
  return seeds;
}

void check_formatting(const Command& command) {
  const std::string line = to_string(command);
  const Result<Command> again = parse_command(line);
  require(again && to_string(*again) == line, "a formatted command reads back: " + line);
}

/// Touches no file, and cuts long steps short.
bool feed_scenario(std::string_view input) {
  const bool well_formed = accepted(parse_scenario(input, "fuzz.scenario"));
  ScenarioReader reader("fuzz.scenario", [&input] {
    const std::string_view piece = input.substr(0, 37);
    input.remove_prefix(piece.size());
    return piece;
  });
  std::optional<Simulation> simulation;
  bool read_whole = true;
  while (std::optional<Result<Command>> next = reader.next()) {
    read_whole = read_whole && *next;
    if (!*next) continue;
    Command& command = **next;
    check_formatting(command);
    if (!simulation) {
      simulation = *Simulation::create(subject(command.subject).chart(), {.scripts = scripts()});
      simulation->start();
    }
    command.duration = std::min(command.duration, Duration(5.0));
    if (command.kind < CommandKind::save) to_string(simulation->execute(command).diagnostics);
  }
  require(read_whole == well_formed, "a scenario reads the same in pieces");
  return well_formed;
}

std::vector<std::string> scenario_seeds() { return own_texts(".scenario"); }

}  // namespace

const Target chart_target{"chart", feed_chart, chart_seeds};
const Target expression_target{"expression", feed_expression, expression_seeds};
const Target scenario_target{"scenario", feed_scenario, scenario_seeds};

}  // namespace strata::fuzz
