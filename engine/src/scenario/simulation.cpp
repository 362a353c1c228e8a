// Carries out the commands of a scenario.
#include <algorithm>

#include "base/text.hpp"
#include "scenario/session.hpp"

namespace strata {
namespace {

using detail::join;

// Invoked charts call functions too.
void list_functions(const Chart& chart, std::vector<const detail::ChartData*>& seen,
                    std::vector<const FunctionInfo*>& functions) {
  if (std::find(seen.begin(), seen.end(), &detail::data_of(chart)) != seen.end()) return;
  seen.push_back(&detail::data_of(chart));
  for (Index i = 0; i < chart.function_count(); ++i) functions.push_back(&chart.function_info(i));
  for (const Chart& child : chart.children()) list_functions(child, seen, functions);
}

}  // namespace

std::vector<Diagnostic> Simulation::Session::open(const Chart& chart) {
  const Result<Program<StandIn>> program = link(chart);
  if (program) machine_.emplace(*program).observe(*this);
  return program.diagnostics();
}

const Report& Simulation::Session::start() {
  object_.results.clear();
  waiting_.clear();
  begin(nullptr);
  if (machine_->status() == MachineStatus::running) machine_->stop(object_);
  begin(nullptr);
  machine_->seed(options_.seed);
  machine_->start(object_);
  return report_;
}

const Report& Simulation::Session::execute(std::string_view line) {
  const Result<Command> command = parse_command(line, options_.file);
  if (command) return execute(*command);
  begin(nullptr);
  add(Ending::unusable, command.diagnostics()[0]);
  return report_;
}

const Report& Simulation::Session::execute(const Command& command) {
  begin(&command);
  switch (command.kind) {
    case CommandKind::none:
    case CommandKind::chart:
      break;
    case CommandKind::send:
      send();
      break;
    case CommandKind::set:
    case CommandKind::set_result:
      set();
      break;
    case CommandKind::step:
      machine_->step(object_, command.duration);
      break;
    case CommandKind::active:
      check_active();
      break;
    case CommandKind::expect:
      check_expression();
      break;
    case CommandKind::save:
      save();
      break;
    case CommandKind::load:
      load();
      break;
    case CommandKind::reload:
      reload();
      break;
  }
  if (report_.ending == Ending::invariant || report_.ending == Ending::runaway)
    remark(Severity::note, "scenario", "it happened during this command");
  command_ = nullptr;
  return report_;
}

void Simulation::Session::begin(const Command* command) {
  command_ = command;
  cleaning_up_ = false;
  report_bytes_ = 0;
  report_.ending = Ending::ok;
  report_.diagnostics.clear();
  report_.changes.clear();
  report_.log.clear();
}

void Simulation::Session::send() {
  payload_.clear();
  for (const Argument& field : command_->arguments)
    payload_.push_back({field.name, field.value.value()});
  const Payload payload(payload_.data(), payload_.size());
  if (std::optional<std::string> cause = chart().check_event(command_->subject, payload))
    return fail(Ending::refused, command_->offset, "refused-event", std::move(*cause));
  if (machine_->status() == MachineStatus::finished) return;
  took_transition_ = false;
  machine_->send(object_, command_->subject, payload);
  if (!took_transition_) warn_of_misspelt_event();
}

// A chart that declares no events accepts any name, so a slip would pass in silence.
void Simulation::Session::warn_of_misspelt_event() {
  constexpr std::size_t most_warnings = 100;
  const std::string& name = command_->subject;
  if (chart().event(name) || unknown_events_.size() == most_warnings ||
      !unknown_events_.insert(name).second)
    return;
  const std::string guess = guess_name(name, chart(), chart().event_count(), &Chart::event_info);
  if (guess.empty()) return;
  remark(Severity::warning, "unknown-event", join("the chart never mentions '", name, "'", guess));
}

void Simulation::Session::set() {
  const bool is_variable = command_->kind == CommandKind::set;
  if (!(is_variable ? can_set_variable() : can_set_result())) return;
  if (!command_->when.name.empty()) {
    if (has_state(command_->when)) waiting_[command_->when.name].push_back(*command_);
  } else if (is_variable) {
    machine_->set(object_, command_->subject, command_->value.value());
  } else {
    object_.results[command_->subject] = command_->value;
  }
}

bool Simulation::Session::can_set_variable() {
  const std::string& name = command_->subject;
  if (const VariableId variable = chart().variable(name))
    return takes_value("is", chart().variable_info(variable.index()).type);
  std::string guess = guess_name(name, chart(), chart().variable_count(), &Chart::variable_info);
  for (Index i = 0; i < chart().function_count(); ++i)
    if (chart().function_info(i).name == name) guess = join("; did you mean '", name, "()'?");
  fail(Ending::refused, command_->offset, "unknown-variable",
       join("no variable '", name, "'", guess));
  return false;
}

bool Simulation::Session::can_set_result() {
  std::vector<const detail::ChartData*> seen;
  std::vector<const FunctionInfo*> functions;
  list_functions(chart(), seen, functions);
  std::vector<std::string_view> names;
  for (const FunctionInfo* function : functions) {
    if (function->name == command_->subject) return takes_value("returns", function->result);
    names.emplace_back(function->name);
  }
  fail(Ending::refused, command_->offset, "unknown-function",
       join("no function '", command_->subject, "'", did_you_mean(command_->subject, names)));
  return false;
}

bool Simulation::Session::takes_value(std::string_view verb, Type type) {
  const Value value = command_->value.value();
  if (fits(value.type(), type)) return true;
  fail(Ending::refused, command_->offset, "type-mismatch",
       join("'", command_->subject, "' ", verb, ' ', detail::a_type(type), ", but ",
            to_literal(value), " is ", detail::a_type(value.type())));
  return false;
}

void Simulation::Session::fail(Ending ending, std::size_t offset, std::string code,
                               std::string message) {
  add(ending, diagnose(*command_, options_.file, offset, std::move(code), std::move(message)));
}

void Simulation::Session::remark(Severity severity, std::string code, std::string message) {
  Diagnostic diagnostic =
      diagnose(*command_, options_.file, command_->offset, std::move(code), std::move(message));
  diagnostic.severity = severity;
  add(Ending::ok, std::move(diagnostic));
}

void Simulation::Session::add(Ending ending, Diagnostic diagnostic) {
  const bool is_worst = ending > report_.ending;
  report_.ending = std::max(report_.ending, ending);
  // An error on a timer or in a loop recurs, and once a command is enough.
  const auto is_same = [&diagnostic](const Diagnostic& known) {
    return known.line == diagnostic.line && known.column == diagnostic.column &&
           known.file == diagnostic.file && known.message == diagnostic.message;
  };
  constexpr std::size_t remembered = 16;
  const auto recent =
      std::span(report_.diagnostics).last(std::min(report_.diagnostics.size(), remembered));
  if (std::any_of(recent.begin(), recent.end(), is_same)) return;
  if (is_worst ||
      has_room(sizeof diagnostic + diagnostic.message.size() + diagnostic.source_line.size()))
    report_.diagnostics.push_back(std::move(diagnostic));
}

Result<Simulation> Simulation::create(const Chart& chart, SimulationOptions options) {
  auto session = std::make_unique<Session>(std::move(options));
  std::vector<Diagnostic> diagnostics = session->open(chart);
  if (has_errors(diagnostics)) return diagnostics;
  return {Simulation(std::move(session)), std::move(diagnostics)};
}

Simulation::Simulation(std::unique_ptr<Session> session) : session_(std::move(session)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

const Report& Simulation::start() { return session_->start(); }
const Report& Simulation::execute(const Command& command) { return session_->execute(command); }
const Report& Simulation::execute(std::string_view line) { return session_->execute(line); }
View Simulation::view() const { return session_->view(); }
Machine<StandIn>& Simulation::machine() { return session_->machine(); }
StandIn& Simulation::object() { return session_->object(); }

}  // namespace strata
