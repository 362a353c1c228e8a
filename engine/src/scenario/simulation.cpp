// Carries out the commands of a scenario.
#include "strata/scenario.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "base/text.hpp"
#include "chart/chart_data.hpp"
#include "scenario/checks.hpp"
#include "scenario/stand_ins.hpp"
#include "strata/bindings.hpp"
#include "strata/paths.hpp"
#include "strata/reload.hpp"
#include "strata/save.hpp"

namespace strata {
namespace {

using detail::guess_name;
using detail::join;
using detail::roll_name;

// What a `set` writes: one variable, or each part of a vector.
std::vector<Argument> assignments_of(const Command& set) {
  return set.arguments.empty() ? std::vector<Argument>{{set.subject, set.value, set.offset}}
                               : set.arguments;
}

// Those of the game's own types, in any chart.
void find_services(const View& machine, std::vector<Invoked>& found) {
  for (const Invoked& invoked : machine.invocations()) {
    if (invoked.chart)
      find_services(*invoked.chart, found);
    else
      found.push_back(invoked);
  }
}

// Whether a save could take its place with nothing lost but an older save.
bool is_free_for_save(const std::string& path) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(to_path(path), absent)) return true;
  std::string start(save_signature.size(), '\0');
  std::ifstream file(to_path(path), std::ios::binary);
  file.read(start.data(), static_cast<std::streamsize>(start.size()));
  start.resize(static_cast<std::size_t>(file.gcount()));
  return file.is_open() && save_signature.starts_with(start);
}

}  // namespace

/// Stays at one address, for the callbacks that point to it.
class Simulation::Session {
 public:
  explicit Session(SimulationOptions options)
      : options_(std::move(options)), reporter_(options_.file) {}

  /// Makes the machine, if the chart can run. Returns its errors and warnings.
  std::vector<Diagnostic> open(const Chart& chart);

  const Report& start();
  const Report& execute(const Command& command);
  const Report& execute(std::string_view line);

  Machine<StandIn>& machine() { return *machine_; }
  StandIn& object() { return object_; }
  View view() const { return machine_->view(object_); }

 private:
  Result<Program<StandIn>> link(const Chart& chart);
  void apply_waiting(std::string_view state, Context& context);
  void begin(const Command* command, StartValues values);
  Payload payload_of(const Command& command);
  void start_with(const Command& command);
  void send();
  void finish();
  void warn_of_misspelt_event();
  void set();
  bool can_set_variable(const std::string& name, Value value, std::size_t offset);
  bool can_set_roll();
  bool can_set_result();
  std::pair<Chart, const FunctionInfo*> find_function();
  bool takes_value(const Chart& owner, const std::string& name, std::string_view verb, Type type,
                   Value value, std::size_t offset);
  void save();
  void load();
  void reload();
  std::string path() const { return path_from_scenario(options_.file, command().subject); }
  const Command& command() const { return reporter_.command(); }
  const Chart& chart() const { return view().chart(); }

  SimulationOptions options_;
  detail::Reporter reporter_;
  StandIn object_;
  std::optional<Machine<StandIn>> machine_;
  std::optional<detail::Checks> checks_;
  std::optional<Chart> replaced_;  // holds the names of the states that a reload exited
  std::set<std::string> unknown_events_;
  std::vector<Field> payload_;
  detail::Deeds deeds_;            // of the last command that ran the chart
  bool has_run_commands_ = false;  // since the start
  std::map<std::string, std::vector<Command>, std::less<>> waiting_;  // `when` commands, by state
};

Result<Program<StandIn>> Simulation::Session::link(const Chart& chart) {
  Bindings<StandIn> bindings = stand_ins_for(chart, reporter_, deeds_);
  for (Index state = 1; state < chart.state_count(); ++state) {
    const StateInfo& info = chart.state_info(state);
    if (info.is_history()) continue;
    bindings.on_enter(info.name, [this, &info](StandIn& /*game*/, Context& context) {
      if (!waiting_.empty()) apply_waiting(info.name, context);
    });
  }
  return bindings.link(
      chart, {.log = [this](const LogEntry& entry) { reporter_.record(this->chart(), entry); },
              .check_invariants = true,
              .scripts = options_.scripts});
}

void Simulation::Session::apply_waiting(std::string_view state, Context& context) {
  const auto waiting = waiting_.find(state);
  // The hook also runs for a state whose game:behaviour is this one's id, and in invoked charts.
  if (waiting == waiting_.end() || context.view().chart() != chart() || !context.active(state))
    return;
  for (const Command& command : waiting->second) {
    if (command.kind == CommandKind::set_result)
      object_.results[command.subject] = command.value;
    else
      for (const Argument& part : assignments_of(command))
        context.set(part.name, part.value.value());
  }
  waiting_.erase(waiting);
}

std::vector<Diagnostic> Simulation::Session::open(const Chart& chart) {
  const Result<Program<StandIn>> program = link(chart);
  if (program) {
    machine_.emplace(*program).observe(reporter_);
    checks_.emplace(*machine_, object_, reporter_);
  }
  return program.diagnostics();
}

// The report has the entries, and not the exits of an earlier run.
void Simulation::Session::begin(const Command* command, StartValues values) {
  object_.results.clear();
  waiting_.clear();
  has_run_commands_ = false;
  reporter_.begin(nullptr);
  const bool was_running = machine_->status() == MachineStatus::running;
  if (was_running) machine_->stop(object_);
  reporter_.begin(command);
  deeds_.clear();
  machine_->seed(options_.seed);
  // Values that are refused leave it as it was, which is just started.
  if (machine_->start(object_, values) == Outcome::refused && was_running) machine_->start(object_);
}

const Report& Simulation::Session::start() {
  begin(nullptr, {});
  return reporter_.report();
}

Payload Simulation::Session::payload_of(const Command& command) {
  payload_.clear();
  for (const Argument& field : command.arguments)
    payload_.push_back({field.name, field.value.value()});
  return {payload_.data(), payload_.size()};
}

void Simulation::Session::start_with(const Command& command) {
  if (has_run_commands_)
    return reporter_.fail(
        Ending::refused, 0, "late-start",
        "'start' must be the first command after 'chart'; use 'set' from then on");
  std::vector<StartValue> values;
  for (const auto& [name, value, offset] : command.arguments) {
    if (!can_set_variable(name, value.value(), offset)) return;
    values.push_back({name, value.value()});
  }
  begin(&command, values);
}

const Report& Simulation::Session::execute(std::string_view line) {
  const Result<Command> command = parse_command(line, options_.file);
  if (command) return execute(*command);
  reporter_.begin(nullptr);
  reporter_.add(Ending::unusable, command.diagnostics()[0]);
  return reporter_.report();
}

const Report& Simulation::Session::execute(const Command& command) {
  reporter_.begin(&command);
  if (command.kind == CommandKind::send || command.kind == CommandKind::step ||
      command.kind == CommandKind::go_to || command.kind == CommandKind::finish)
    deeds_.clear();
  switch (command.kind) {
    case CommandKind::go_to:
      if (checks_->has_state({command.subject, {}, command.offset}))
        machine_->go_to(object_, command.subject);
      break;
    case CommandKind::sent:
      checks_->check_sent(deeds_.sent);
      break;
    case CommandKind::called:
    case CommandKind::called_with:
      if (find_function().second != nullptr) checks_->check_called(deeds_.calls);
      break;
    case CommandKind::finish:
      finish();
      break;
    case CommandKind::start:
      start_with(command);
      break;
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
      checks_->check_active();
      break;
    case CommandKind::expect: {
      const std::size_t calls = deeds_.calls.size();  // those of the expression are not the chart's
      checks_->check_expression();
      deeds_.calls.resize(calls);
      break;
    }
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
  has_run_commands_ |=
      command.kind > CommandKind::chart && reporter_.report().ending < Ending::refused;
  reporter_.end();
  return reporter_.report();
}

void Simulation::Session::send() {
  const Payload payload = payload_of(command());
  if (std::optional<std::string> cause = chart().check_event(command().subject, payload))
    return reporter_.fail(Ending::refused, command().offset, "refused-event", std::move(*cause));
  if (machine_->status() == MachineStatus::finished) return;
  machine_->send(object_, command().subject, payload);
  if (!reporter_.took_transition()) warn_of_misspelt_event();
}

void Simulation::Session::finish() {
  std::vector<Invoked> running;
  find_services(view(), running);
  std::string others;
  for (const Invoked& service : running) {
    if (service.id == command().subject || service.source == command().subject)
      return void(machine_->finish(object_, service.invocation, payload_of(command())));
    others += join(others.empty() ? "; running: " : ", ",
                   service.source.empty() ? service.id : service.source);
  }
  reporter_.fail(Ending::failed, command().offset, "not-invoked",
                 join("no invocation of the game's own type is running with the id or src '",
                      command().subject, "'", others));
}

// A chart that declares no events accepts any name, so a slip would pass in silence.
void Simulation::Session::warn_of_misspelt_event() {
  constexpr std::size_t most_warnings = 100;
  const std::string& name = command().subject;
  if (chart().event(name) || unknown_events_.size() == most_warnings ||
      !unknown_events_.insert(name).second)
    return;
  const std::string guess = guess_name(name, chart(), chart().event_count(), &Chart::event_info);
  if (guess.empty()) return;
  reporter_.remark(Severity::warning, "unknown-event",
                   join("the chart never mentions '", name, "'", guess));
}

void Simulation::Session::set() {
  const bool is_variable = command().kind == CommandKind::set;
  const std::vector<Argument> parts = assignments_of(command());
  const auto can_set = [&](const Argument& part) {
    return can_set_variable(part.name, part.value.value(), part.offset);
  };
  if (!(is_variable ? std::all_of(parts.begin(), parts.end(), can_set) : can_set_result())) return;
  if (!command().when.name.empty()) {
    if (checks_->has_state(command().when)) waiting_[command().when.name].push_back(command());
  } else if (is_variable) {
    for (const Argument& part : parts) machine_->set(object_, part.name, part.value.value());
  } else {
    object_.results[command().subject] = command().value;
  }
}

bool Simulation::Session::can_set_variable(const std::string& name, Value value,
                                           std::size_t offset) {
  if (const VariableId variable = chart().variable(name))
    return takes_value(chart(), name, "is", chart().variable_info(variable.index()).type, value,
                       offset);
  std::string guess = guess_name(name, chart(), chart().variable_count(), &Chart::variable_info);
  for (Index i = 0; i < chart().function_count(); ++i)
    if (chart().function_info(i).name == name) guess = join("; did you mean '", name, "()'?");
  reporter_.fail(Ending::refused, offset, "unknown-variable",
                 join("no variable '", name, "'", guess));
  return false;
}

bool Simulation::Session::can_set_roll() {
  const Value value = command().value.value();
  if (value.is_number() && value.number() >= 0 && value.number() < 1) return true;
  reporter_.fail(
      Ending::refused, command().offset, "type-mismatch",
      join("Math.random() gives a number from 0 up to 1, and never ", to_literal(value)));
  return false;
}

bool Simulation::Session::can_set_result() {
  if (command().subject == roll_name) return can_set_roll();
  const auto [owner, function] = find_function();
  return function != nullptr && takes_value(owner, function->name, "returns", function->result,
                                            command().value.value(), command().offset);
}

// The one that the command names, and its chart. Null after reporting that there is none.
std::pair<Chart, const FunctionInfo*> Simulation::Session::find_function() {
  std::vector<std::string_view> names{roll_name};
  for (const Chart& owner : chart().family())
    for (const FunctionInfo& function : detail::data_of(owner).functions) {
      if (function.name == command().subject) return {owner, &function};
      names.emplace_back(function.name);
    }
  reporter_.fail(
      Ending::refused, command().offset, "unknown-function",
      join("no function '", command().subject, "'", did_you_mean(command().subject, names)));
  return {chart(), nullptr};
}

bool Simulation::Session::takes_value(const Chart& owner, const std::string& name,
                                      std::string_view verb, Type type, Value value,
                                      std::size_t offset) {
  const bool is_word = value.type() == Type::enumeration;
  if (owner.accepts(type, value) && !(is_word && type == Type::any)) return true;
  std::string why = join(" is ", detail::a_type(value.type()));
  if (const EnumInfo* const named = owner.enum_of(type)) {
    why = " is none" + did_you_mean(value.name(), std::vector<std::string_view>(
                                                      named->values.begin(), named->values.end()));
  } else if (is_word) {
    const std::string guess =
        did_you_mean(value.name(), std::array<std::string_view, 2>{"true", "false"});
    why = " is not a value" +
          (guess.empty() ? "; write a number, true, false or a string in quotes" : guess);
  }
  reporter_.fail(Ending::refused, offset, "type-mismatch",
                 join("'", name, "' ", verb, ' ', detail::data_of(owner).a_type(type), ", but ",
                      to_literal(value), why));
  return false;
}

void Simulation::Session::save() {
  if (names_chart_or_scenario(command().subject))
    return reporter_.fail(Ending::unusable, command().offset, "unwritable-file",
                          "a save will not take the name of a chart or a scenario");
  if (!is_free_for_save(path()))
    return reporter_.fail(Ending::unusable, command().offset, "unwritable-file",
                          join("'", command().subject, "' exists and is not a save, so it stays"));
  reporter_.succeeded(save_to_file(*machine_, object_, path()).diagnostics(), Ending::refused);
}

void Simulation::Session::load() {
  reporter_.succeeded(load_from_file(*machine_, object_, path()).diagnostics(), Ending::unusable);
}

void Simulation::Session::reload() {
  const Result<Chart> edited = load_file(path(), options_.load);
  if (!reporter_.succeeded(edited.diagnostics(), Ending::refused)) return;
  const Result<Program<StandIn>> program = link(*edited);
  if (!reporter_.succeeded(program.diagnostics(), Ending::refused)) return;
  replaced_ = chart();
  checks_->forget_expressions();
  reporter_.succeeded(strata::reload(*machine_, object_, *program).diagnostics(), Ending::refused);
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
