#include "analysis/search/replayer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/assert.hpp"
#include "base/text.hpp"
#include "strata/limits.hpp"

namespace strata::detail::analysis::inline search {
namespace {

/// A transition that fired this often in a command that ran away is part of the cause.
constexpr std::size_t many_turns = 100;
/// The tries at a shorter scenario, in lines that they run. A runaway counts as many.
constexpr std::size_t lines_to_shorten = 12'000;
constexpr std::size_t lines_of_a_runaway = 1'000;

}  // namespace

Replayer::Replayer(SearchContext& context, Simulation simulation)
    : context_(context), simulation_(std::move(simulation)) {
  simulation_.observe(*this);
}

void Replayer::on_transition(const View& /*machine*/, Index transition) {
  context_.budget.spend(SearchBudget::step / 4);
  taken_.push_back(transition);
}

void Replayer::pay_for_start() {
  context_.budget.spend(context_.chart.script_count > 0 ? 500 * SearchBudget::step : 0);
}

bool Replayer::start() {
  pay_for_start();
  return shows_bug(simulation_.start());
}

bool Replayer::execute(const Command& command) { return shows_bug(simulation_.execute(command)); }

void Replayer::pay_for(const Report& report) {
  context_.budget.spend(4 * SearchBudget::step + context_.chart.lane_count +
                        context_.chart.invariants.size());
  if (report.ending == Ending::runaway)
    context_.budget.spend(limits::microsteps * SearchBudget::step / 4);
}

bool Replayer::is_broken(Index invariant, const Report& report) const {
  if (report.ending != Ending::invariant) return false;
  const Diagnostic wanted = context_.chart.sources->diagnose(
      context_.chart.invariants[invariant].place, Severity::error, "", "");
  return std::any_of(report.diagnostics.begin(), report.diagnostics.end(),
                     [&](const Diagnostic& one) {
                       return one.severity == Severity::error && one.file == wanted.file &&
                              one.line == wanted.line && one.column == wanted.column;
                     });
}

bool Replayer::shows_bug(const Report& report) {
  pay_for(report);
  const auto turns = static_cast<std::size_t>(std::count(taken_.begin(), taken_.end(), bug_.index));
  taken_.clear();
  if (bug_.kind == Bug::invariant) return is_broken(bug_.index, report);
  if (bug_.kind == Bug::loop)
    return report.ending == Ending::runaway && (turns >= many_turns || bug_.index == no_index);
  return std::all_of(bug_.active.begin(), bug_.active.end(), [&](Index state) {
    return state == 0 || simulation_.view().active_at(state);
  });
}

std::optional<Bug> Replayer::bug_in(const Report& report) {
  pay_for(report);
  const std::vector<Index> taken = std::exchange(taken_, {});
  for (Index index = 0;
       report.ending == Ending::invariant && index < context_.chart.invariants.size(); ++index)
    if (is_broken(index, report)) return Bug{Bug::invariant, index};
  if (report.ending != Ending::runaway) return std::nullopt;

  for (const Diagnostic& found : report.diagnostics)
    if (found.code == "runaway") complaint_ = found.message;
  cycle_.clear();
  if (taken.empty() ||
      static_cast<std::size_t>(std::count(taken.begin(), taken.end(), taken.back())) < many_turns)
    return Bug{Bug::loop, no_index};
  cycle_.assign(std::find(taken.rbegin() + 1, taken.rend(), taken.back()).base(), taken.end());
  std::rotate(cycle_.begin(), std::min_element(cycle_.begin(), cycle_.end()), cycle_.end());
  return Bug{Bug::loop, cycle_[0]};
}

std::optional<Bug> Replayer::wander(const std::function<std::optional<Command>(const View&)>& next,
                                    Scenario& scenario) {
  scenario.clear();
  pay_for_start();
  std::optional<Bug> bug = bug_in(simulation_.start());
  while (!bug) {
    std::optional<Command> command = next(simulation_.view());
    if (!command) return std::nullopt;
    const Report& report = simulation_.execute(*command);
    if (report.ending < Ending::refused) scenario.push_back(*std::move(command));
    bug = bug_in(report);
  }
  bug_ = *bug;
  if (!scenario.empty()) shorten(scenario);
  return bug;
}

bool Replayer::replay(const Scenario& scenario) {
  return start() || std::any_of(scenario.begin(), scenario.end(),
                                [&](const Command& command) { return execute(command); });
}

std::optional<Scenario> Replayer::reproduce(std::span<const Move> path, Bug bug) {
  bug_ = bug;
  Scenario scenario;
  if (start()) return scenario;
  for (const Move& move : path)
    for (Command& command : commands_for(move)) {
      if (!execute(scenario.emplace_back(std::move(command)))) continue;
      // Whether states wait for ever depends on more than a replay can see.
      if (bug.kind != Bug::deadlock) shorten(scenario);
      return scenario;
    }
  return std::nullopt;
}

double Replayer::current_value(const TermData& input) {
  const ChartData& chart = context_.chart;
  Value value;
  if (input.op == Op::call) {
    const auto& results = simulation_.object().results;
    const auto found = results.find(chart.functions[input.index].name);
    if (found != results.end()) value = found->second.value();
  } else if (input.op == Op::variable) {
    // The base value of a modified variable cannot be read, but it is seldom assigned.
    if (input.index >= chart.declared_variables) return context_.usage.initial_value(input.index);
    value = simulation_.view().get(chart.variables[input.index].name);
  }
  const Type type = declared_type(input);
  if (const EnumInfo* const named = chart.enum_of(type)) {
    const Index position = find_value(*named, value.name());
    return position == no_index ? 0 : position;
  }
  if (type == Type::handle) return static_cast<double>(value.handle().as<std::int64_t>());
  return value.is_text() ? context_.terms.intern(value.text()) : value.number();
}

// Of a variable or a function, whose term has a plain int for a handle or an enum.
Type Replayer::declared_type(const TermData& input) const {
  if (input.op == Op::call) return context_.chart.functions[input.index].result;
  return input.op == Op::variable ? context_.chart.variables[input.index].type : input.type;
}

Literal Replayer::literal(Type type, double number) const {
  if (type == Type::handle) return Value(Value(Type::integer, number).handle());
  if (const EnumInfo* const named = context_.chart.enum_of(type)) {
    const double last = static_cast<double>(named->values.size()) - 1;
    return Value::named(named->values[static_cast<std::size_t>(std::clamp(number, 0.0, last))], 0);
  }
  if (type == Type::string) return Value(context_.terms.text(number));
  return Value(type == Type::any ? Type::integer : type, number);
}

Command Replayer::send_command(Index event, std::span<const InputValue> inputs) const {
  const EventEntry& info = context_.chart.events[event];
  Command command{.kind = CommandKind::send, .subject = event == 0 ? "anything_else" : info.name};
  for (const Parameter& parameter : info.parameters)
    command.arguments.push_back({parameter.name, literal(parameter.type, 0)});
  for (const auto& [input, value] : inputs) {
    if (input.op != Op::event_field) continue;
    const std::string name = context_.terms.text(input.index);
    const auto field =
        std::find_if(command.arguments.begin(), command.arguments.end(),
                     [&](const strata::Argument& other) { return other.name == name; });
    if (field == command.arguments.end())
      command.arguments.push_back({name, literal(input.type, value)});
    else if (const auto at = static_cast<std::size_t>(field - command.arguments.begin());
             at < info.parameters.size() && stands_for_int(info.parameters[at].type))
      field->value = literal(info.parameters[at].type, value);
    else
      field->value = literal(input.type, value);
  }
  return command;
}

std::vector<InputValue> Replayer::inputs_for(FactSet facts, const Terms::Valuation& current) {
  const std::vector<Term> conditions = context_.facts.list(facts);
  context_.budget.spend(2 * SearchBudget::step * conditions.size() * conditions.size());
  const auto allows = [&](const TermData& input, double value) {
    const EnumInfo* const named = context_.chart.enum_of(declared_type(input));
    return named == nullptr || (value >= 0 && value < static_cast<double>(named->values.size()));
  };
  return find_input_values(context_.terms, conditions, current, allows);
}

std::size_t Replayer::sets_for(FactSet facts) {
  const auto [count, is_new] = set_counts_.try_emplace(facts);
  if (!is_new) return count->second;
  const auto usual = [&](const TermData& input) { return context_.usage.usual_value(input); };
  for (const auto& [input, value] : inputs_for(facts, usual))
    if (input.op != Op::event_field && value != usual(input)) ++count->second;
  return count->second;
}

Command Replayer::set_command(const TermData& input, double value) const {
  const ChartData& chart = context_.chart;
  const bool is_call = input.op == Op::call;
  return {.kind = is_call ? CommandKind::set_result : CommandKind::set,
          .subject = is_call ? chart.functions[input.index].name
                             : chart.variables[context_.usage.public_variable(input.index)].name,
          .value = literal(declared_type(input), value)};
}

Scenario Replayer::commands_for(const Move& move) {
  const std::vector<InputValue> inputs =
      inputs_for(move.facts, [&](const TermData& input) { return current_value(input); });

  Scenario commands;
  for (const auto& [input, value] : inputs)
    if (input.op != Op::event_field && value != current_value(input))
      commands.push_back(set_command(input, value));
  commands.push_back(move.event == no_index
                         ? Command{.kind = CommandKind::step, .duration = move.time}
                         : send_command(move.event, inputs));
  return commands;
}

// The search takes a step for each timer, and may set variables needlessly. This merges steps in a
// row, and drops each line that the bug does not need.
void Replayer::shorten(Scenario& scenario) {
  STRATA_ASSERT(!scenario.empty());
  Scenario merged;
  for (const Command& command : scenario) {
    if (command.kind != CommandKind::step || merged.empty() || merged.back().kind != command.kind) {
      merged.push_back(command);
      continue;
    }
    Duration& time = merged.back().duration;
    time = Duration::from_nanoseconds(time.nanoseconds() + command.duration.nanoseconds());
  }
  if (merged.size() < scenario.size() && replay(merged)) scenario = std::move(merged);

  std::size_t spent = 0;
  for (std::size_t run = std::bit_floor(scenario.size()); run > 0; run /= 2)
    for (std::size_t end = scenario.size() - 1; end >= run && spent < lines_to_shorten;
         end -= run) {
      Scenario shorter = scenario;
      shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(end - run),
                    shorter.begin() + static_cast<std::ptrdiff_t>(end));
      spent += shorter.size();
      if (!replay(shorter)) continue;
      scenario = std::move(shorter);
      spent += bug_.kind == Bug::loop ? lines_of_a_runaway : 0;
    }
}

}  // namespace strata::detail::analysis::inline search
