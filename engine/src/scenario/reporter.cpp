#include "scenario/reporter.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "chart/chart_data.hpp"

namespace strata::detail::inline scenario {
namespace {

// A diagnostic at the entry's place, with the source line, which a log entry does not carry.
Diagnostic locate(const Chart& chart, const LogEntry& entry) {
  const SourceSet& sources = *data_of(chart).sources;
  for (Index source = 0; entry.line != 0 && source < sources.sources().size(); ++source) {
    const Source& file = sources.sources()[source];
    if (file.name != entry.file || !file.use.empty()) continue;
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

void Reporter::begin(const Command* command) {
  command_ = command;
  cleaning_up_ = took_transition_ = false;
  report_bytes_ = 0;
  report_.ending = Ending::ok;
  report_.diagnostics.clear();
  report_.changes.clear();
  report_.log.clear();
}

void Reporter::end() {
  if (report_.ending == Ending::invariant || report_.ending == Ending::runaway)
    remark(Severity::note, "scenario", "it happened during this command");
  command_ = nullptr;
}

void Reporter::fail(Ending ending, std::size_t offset, std::string code, std::string message) {
  add(ending, diagnose(*command_, file_, offset, std::move(code), std::move(message)));
}

void Reporter::remark(Severity severity, std::string code, std::string message) {
  Diagnostic diagnostic =
      diagnose(*command_, file_, command_->offset, std::move(code), std::move(message));
  diagnostic.severity = severity;
  add(Ending::ok, std::move(diagnostic));
}

void Reporter::add(Ending ending, Diagnostic diagnostic) {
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

bool Reporter::succeeded(const std::vector<Diagnostic>& diagnostics, Ending otherwise) {
  for (const Diagnostic& found : diagnostics) {
    const bool cannot_access =
        found.line == 0 && (found.code == "unreadable-file" || found.code == "unwritable-file");
    const Ending ending = cannot_access ? Ending::unusable : otherwise;
    add(found.severity == Severity::error ? ending : Ending::ok, found);
  }
  if (!has_errors(diagnostics)) return true;
  remark(Severity::note, "scenario", "this command changed nothing");
  return false;
}

void Reporter::record(const Chart& chart, const LogEntry& entry) {
  if (!entry.is_problem()) return add_log(entry.label, entry.value);
  const Ending ending = ending_of(entry.kind);
  Diagnostic diagnostic = entry.line == 0 && command_ != nullptr
                              ? diagnose(*command_, file_, command_->offset, {}, {})
                              : locate(chart, entry);
  diagnostic.code = entry.label;
  diagnostic.message = to_string(entry.value);
  if (ending == Ending::ok) diagnostic.severity = Severity::warning;
  add(ending, std::move(diagnostic));
}

void Reporter::add_log(std::string_view label, Value value) {
  if (has_room(sizeof(Logged) + label.size() + value.text().size()))
    report_.log.push_back({std::string(label), value});
}

bool Reporter::has_room(std::size_t bytes) {
  if (report_bytes_ > limits::report_bytes) return false;
  report_bytes_ += bytes;
  if (report_bytes_ <= limits::report_bytes) return true;
  report_.diagnostics.push_back(
      {.file = file_,
       .line = command_ == nullptr ? 0 : command_->line,
       .severity = Severity::warning,
       .code = "limit-exceeded",
       .message = join("the changes and the log of one command pass the limit of ",
                       std::to_string(limits::report_bytes >> 20), " MiB; the rest are left out")});
  return false;
}

void Reporter::add_change(bool entered, const View& machine, Index state) {
  const std::string_view name = machine.chart().state_info(state).name;
  if (state != 0 && has_room(sizeof(Change) + name.size()))
    report_.changes.push_back({entered, name});
}

void Reporter::on_exit(const View& machine, Index state) {
  if (!cleaning_up_) add_change(false, machine, state);
}

void Reporter::on_transition(const View& /*machine*/, Index /*transition*/) {
  took_transition_ = true;
}

void Reporter::on_enter(const View& machine, Index state) { add_change(true, machine, state); }

void Reporter::on_finish(const View& /*machine*/) { cleaning_up_ = true; }

}  // namespace strata::detail::inline scenario
