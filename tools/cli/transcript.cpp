#include "transcript.hpp"

#include <algorithm>
#include <utility>

#include "console.hpp"

namespace strata::cli {
namespace {

/// Ends a JSON array whose items are each followed by a comma.
void close_array(std::string& json) {
  if (json.back() == ',') json.pop_back();
  json += ']';
}

template <class T>
std::span<const T> first(const std::vector<T>& items, std::size_t most) {
  return std::span(items).first(std::min(items.size(), most));
}

// Whether the active states can differ from those before the command.
bool may_have_moved(const Command* command, const Report& report) {
  return command == nullptr || !report.changes.empty() || command->kind == CommandKind::load ||
         command->kind == CommandKind::reload;
}

}  // namespace

void Transcript::add(const Command* command, const Report& report, const View& machine) {
  const bool is_json = format_ == Format::json;
  if (may_have_moved(command, report)) {
    active_.clear();
    for (const std::string_view leaf : machine.leaves())
      active_ += is_json ? to_json(leaf) + ',' : ' ' + printable(leaf);
  }
  if (std::exchange(time_, machine.time()) != machine.time()) seconds_ = to_json(time_.seconds());
  text_.clear();
  if (is_json)
    add_json(report, machine);
  else
    add_text(command, report, machine);
  print(text_);
  print_problems(report.diagnostics);
}

void Transcript::add_json(const Report& report, const View& machine) {
  text_.append(R"({"active":[)").append(active_);
  close_array(text_);
  text_ += R"(,"changes":[)";
  for (const Change& change : report.changes)
    text_.append(change.entered ? "\"+" : "\"-").append(to_json(change.state), 1) += ',';
  close_array(text_);
  text_ += R"(,"log":[)";
  for (const Logged& logged : report.log)
    text_ += R"({"label":)" + to_json(logged.label) + R"(,"value":)" +
             to_json(logged.value.value()) + "},";
  close_array(text_);
  text_.append(R"(,"time":)").append(seconds_);
  text_ += machine.status() == MachineStatus::finished ? R"(,"done":true)" : R"(,"done":false)";
  const auto error =
      std::find_if(report.diagnostics.begin(), report.diagnostics.end(),
                   [](const Diagnostic& one) { return one.severity == Severity::error; });
  if (error != report.diagnostics.end()) text_ += R"(,"error":)" + to_json(error->message);
  text_ += "}\n";
}

void Transcript::add_text(const Command* command, const Report& report, const View& machine) {
  if (command != nullptr && format_ == Format::text)
    text_.append("> ").append(printable(to_string(*command))) += '\n';
  // A runaway would scroll its own explanation out of sight.
  const std::size_t most = report.ending == Ending::runaway ? 12 : SIZE_MAX;
  if (!report.changes.empty()) {
    text_ += ' ';
    for (const Change& change : first(report.changes, most))
      text_.append(change.entered ? " +" : " -").append(printable(change.state));
    text_ += report.changes.size() > most ? " ...\n" : "\n";
  }
  for (const Logged& logged : first(report.log, most))
    text_ +=
        "  log " + to_string(LogEntry{.label = logged.label, .value = logged.value.value()}) + '\n';
  if (report.log.size() > most) text_ += "  ...\n";
  if (report.ending >= Ending::refused) return;

  if (may_have_moved(command, report) || command->kind == CommandKind::send ||
      command->kind == CommandKind::step || command->kind == CommandKind::go_to ||
      command->kind == CommandKind::finish) {
    text_ += machine.status() == MachineStatus::finished ? "  finished, at " : "  active at ";
    text_.append(seconds_).append("s:").append(active_.empty() ? std::string_view(" nothing")
                                                               : active_) += '\n';
  } else if (format_ == Format::answers && report.ending == Ending::ok) {
    text_ += "  ok\n";
  }
}

}  // namespace strata::cli
