// Plays the game's part for a simulated chart, and reports what the chart does.
#include <algorithm>

#include "base/text.hpp"
#include "chart/chart_data.hpp"
#include "scenario/session.hpp"
#include "strata/bindings.hpp"

namespace strata {
namespace {

constexpr auto result_of = [](const StandIn& game, const FunctionInfo& function,
                              std::span<const Value> /*arguments*/) {
  const auto set = game.results.find(function.name);
  if (set != game.results.end() && fits(set->second.value().type(), function.result))
    return set->second.value();
  return function.result == Type::any ? Value() : Value(function.result, 0.0);
};

// The element's attributes as a JSON object, with its text under "content".
Literal describe(const Request& element) {
  std::string members;
  const auto add = [&members](std::string_view name, Value value) {
    members += detail::join(members.empty() ? "" : ",", to_json(name), ':', to_json(value));
  };
  for (const Field& field : element.fields) add(field.name, field.value);
  if (!element.content.text().empty()) add("content", element.content);
  return Value(Type::json, '{' + members + '}');
}

// A diagnostic at the entry's place, with the source line, which a log entry does not carry.
Diagnostic locate(const Chart& chart, const LogEntry& entry) {
  const detail::SourceSet& sources = *detail::data_of(chart).sources;
  for (Index source = 0; entry.line != 0 && source < sources.sources().size(); ++source) {
    const Source& file = sources.sources()[source];
    if (file.name != entry.file) continue;
    const char* const begin = file.text.data();
    const auto place_of = [&](const char* byte) {
      return Place{source, static_cast<std::uint32_t>(byte - begin)};
    };
    const auto precedes = [&](const char& byte) {
      const auto [line, column] = sources.locate(place_of(&byte));
      return std::pair(line, column) < std::pair(entry.line, entry.column);
    };
    const char* const found = std::partition_point(begin, begin + file.text.size(), precedes);
    return sources.diagnose(place_of(found), Severity::error, {}, {});
  }
  return {.file = std::string(entry.file), .line = entry.line, .column = entry.column};
}

Ending ending_of(LogKind kind) {
  if (kind == LogKind::error) return Ending::ok;
  if (kind == LogKind::misuse) return Ending::refused;
  return kind == LogKind::runaway ? Ending::runaway : Ending::invariant;
}

}  // namespace

Result<Program<StandIn>> Simulation::Session::link(const Chart& chart) {
  Bindings<StandIn> bindings;
  bindings.stand_in(result_of, [this](StandIn& /*game*/, const Request& element) {
    add_log(element.name, describe(element).value());
  });
  for (Index state = 1; state < chart.state_count(); ++state) {
    const StateInfo& info = chart.state_info(state);
    if (info.is_history()) continue;
    bindings.on_enter(info.name, [this, &info](StandIn& /*game*/, Context& context) {
      if (!waiting_.empty()) apply_waiting(info.name, context);
    });
  }
  return bindings.link(chart, {.log = [this](const LogEntry& entry) { record(entry); },
                               .check_invariants = true,
                               .scripts = options_.scripts});
}

void Simulation::Session::apply_waiting(std::string_view state, Context& context) {
  const auto waiting = waiting_.find(state);
  // The hook also runs for a state whose game:behaviour is this one's id, and in invoked charts.
  if (waiting == waiting_.end() || context.view().chart() != chart() || !context.active(state))
    return;
  for (const Command& command : waiting->second) {
    if (command.kind == CommandKind::set)
      context.set(command.subject, command.value.value());
    else
      object_.results[command.subject] = command.value;
  }
  waiting_.erase(waiting);
}

void Simulation::Session::record(const LogEntry& entry) {
  if (!entry.is_problem()) return add_log(entry.label, entry.value);
  const Ending ending = ending_of(entry.kind);
  Diagnostic diagnostic = entry.line == 0 && command_ != nullptr
                              ? diagnose(*command_, options_.file, command_->offset, {}, {})
                              : locate(chart(), entry);
  diagnostic.code = entry.label;
  diagnostic.message = to_string(entry.value);
  if (ending == Ending::ok) diagnostic.severity = Severity::warning;
  add(ending, std::move(diagnostic));
}

void Simulation::Session::add_log(std::string_view label, Value value) {
  if (has_room(sizeof(Logged) + label.size() + value.text().size()))
    report_.log.push_back({std::string(label), value});
}

bool Simulation::Session::has_room(std::size_t bytes) {
  if (report_bytes_ > limits::report_bytes) return false;
  report_bytes_ += bytes;
  if (report_bytes_ <= limits::report_bytes) return true;
  report_.diagnostics.push_back(
      {.file = options_.file,
       .line = command_ == nullptr ? 0 : command_->line,
       .severity = Severity::warning,
       .code = "limit-exceeded",
       .message = detail::join("the changes and the log of one command pass the limit of ",
                               std::to_string(limits::report_bytes >> 20),
                               " MiB; the rest are left out")});
  return false;
}

void Simulation::Session::add_change(bool entered, const View& machine, Index state) {
  const std::string_view name = machine.chart().state_info(state).name;
  if (state != 0 && has_room(sizeof(Change) + name.size()))
    report_.changes.push_back({entered, name});
}

void Simulation::Session::on_exit(const View& machine, Index state) {
  if (!cleaning_up_) add_change(false, machine, state);
}

void Simulation::Session::on_transition(const View& /*machine*/, Index /*transition*/) {
  took_transition_ = true;
}

void Simulation::Session::on_enter(const View& machine, Index state) {
  add_change(true, machine, state);
}

void Simulation::Session::on_finish(const View& /*machine*/) { cleaning_up_ = true; }

}  // namespace strata
