#include "fuzz/targets/subjects.hpp"

#include <algorithm>

#include "fuzz/targets/targets.hpp"
#include "strata/bindings.hpp"
#include "strata/ecmascript.hpp"
#include "support/files.hpp"

namespace strata::fuzz {
namespace {

struct Turn {
  Turn(const Chart& chart, std::size_t turn)
      : event(chart.event_info(static_cast<Index>((turn + 1) % chart.event_count()))),
        dt(turn % 4 == 3 ? 0.25 : 0.016) {
    for (const Parameter& parameter : event.parameters)
      fields.push_back({parameter.name, parameter.type == Type::string    ? Value("text")
                                        : parameter.type == Type::boolean ? Value(true)
                                                                          : Value(1)});
  }
  std::string_view name() const { return event.name.empty() ? "other" : event.name.c_str(); }
  Payload payload() const { return {fields.data(), fields.size()}; }

  const EventInfo& event;
  Duration dt;
  std::vector<Field> fields;
};

void look_at(const View& view) {
  const Chart& chart = view.chart();
  require(view.status() != MachineStatus::running || !view.leaves().empty(), "some leaf is active");
  for (const Timer& timer : view.timers()) require(timer.remaining.valid(), "no timer is overdue");
  for (Index state = 1; state < chart.state_count(); ++state) {
    const StateInfo& info = chart.state_info(state);
    if (info.is_history()) view.history(state);
    require(!view.active_at(state) || view.active_at(info.parent) || info.parent == 0,
            "the parent of an active state is active");
  }
  for (Index variable = 0; variable < chart.variable_count(); ++variable)
    to_json(view.get(chart.variable_info(variable).name));
}

}  // namespace

std::vector<std::filesystem::path> own_files(std::string_view folder, std::string_view ending) {
  std::vector<std::filesystem::path> files;
  std::error_code absent;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(
           std::filesystem::path(STRATA_SOURCE_DIR) / folder, absent))
    if (entry.is_regular_file() && entry.path().string().ends_with(ending))
      files.push_back(entry.path());
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<std::string> contents_of(const std::vector<std::filesystem::path>& files) {
  std::vector<std::string> contents;
  contents.reserve(files.size());
  for (const auto& file : files) contents.push_back(test::file_contents(file.string()));
  return contents;
}

std::vector<std::string> Target::findings() const {
  return contents_of(own_files("tests/fuzz/findings/" + std::string(name), ""));
}

std::shared_ptr<const ScriptEngine> scripts() {
  return ecmascript({.memory_bytes = std::size_t{1} << 20, .instructions = 10'000});
}

Result<Program<StandIn>> link_alone(const Chart& chart) {
  Bindings<StandIn> bindings;
  bindings.stand_in(
      [](StandIn& /*game*/, const FunctionInfo& function, std::span<const Value> /*arguments*/) {
        return function.result == Type::any ? Value() : Value(function.result, 0.0);
      },
      [](StandIn& /*game*/, const Request& /*element*/) {});
  return bindings.link(chart, {.log = [](const LogEntry& entry) { to_string(entry); },
                               .check_invariants = true,
                               .scripts = scripts()});
}

const Programs& subjects() {
  static const Programs all = [] {
    Programs programs;
    for (const char* folder : {"charts", "tests/fuzz/subjects"}) {
      for (const auto& file : own_files(folder, ".scxml")) {
        const Result<Chart> chart = load_file(file.string());
        require(accepted(chart), chart.report());
        const Result<Program<StandIn>> program = link_alone(*chart);
        require(accepted(program), program.report());
        programs.emplace(file.filename().string(), *program);
      }
    }
    return programs;
  }();
  return all;
}

const Program<StandIn>& subject(std::string_view name) {
  const auto found = subjects().find(name);
  return found == subjects().end() ? subjects().at("everything.scxml") : found->second;
}

const Program<StandIn>& take_subject(std::string_view& input) {
  const std::string_view name = input.substr(0, input.find('\n'));
  input.remove_prefix(std::min(name.size() + 1, input.size()));
  return subject(name);
}

Cast::Cast(const Program<StandIn>& program)
    : chart(program.chart()), machine(program), crowd(program) {
  machine.start(object);
  crowd.remove(objects, crowd.add(objects, 0));
  crowd.add(objects, 0);
  crowd.add(objects, 2);
}

void Cast::play(std::size_t turn) {
  play_turn(machine, object, turn);
  const Turn next(chart, turn);
  if (turn % 3 == 2)
    crowd.send(objects, crowd.member_at(0), next.name(), next.payload());
  else
    crowd.send_all(objects, next.name(), next.payload());
  crowd.step(objects, next.dt);
  for (std::size_t index = 0; index < objects.size(); ++index)
    if (const Member member = crowd.member_at(index)) look_at(crowd.view(objects, member));
}

void Cast::play_turns() {
  for (std::size_t turn = 0; turn < turns; ++turn) play(turn);
}

void play_turn(Machine<StandIn>& machine, StandIn& object, std::size_t turn) {
  const Turn next(machine.view(object).chart(), turn);
  machine.send(object, next.name(), next.payload());
  machine.step(object, next.dt);
  look_at(machine.view(object));
}

void check_diagnostics(bool has_value, std::span<const Diagnostic> diagnostics) {
  require(has_value != has_errors(diagnostics), "there is a result or an error, and not both");
  require(diagnostics.empty() || !to_string(diagnostics).empty(), "diagnostics can be printed");
}

}  // namespace strata::fuzz
