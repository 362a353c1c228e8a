#include "strata/diagnostic.hpp"

#include <algorithm>

#include "strata/log.hpp"

namespace strata {
namespace {

// A chart's text must not steer the terminal that shows it.
std::string printable(std::string text) {
  const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == 0x7F; };
  std::replace_if(text.begin(), text.end(), is_control, ' ');
  return text;
}

std::string place_prefix(std::string_view file, std::uint32_t line, std::uint32_t column) {
  std::string text(file);
  if (line != 0) text += (file.empty() ? "" : ":") + std::to_string(line);
  if (line != 0 && column != 0) text += ':' + std::to_string(column);
  return text.empty() ? text : text + ": ";
}

}  // namespace

std::string_view severity_name(Severity severity) {
  if (severity == Severity::note) return "note";
  return severity == Severity::warning ? "warning" : "error";
}

bool has_errors(std::span<const Diagnostic> diagnostics) {
  return std::any_of(diagnostics.begin(), diagnostics.end(),
                     [](const Diagnostic& found) { return found.severity == Severity::error; });
}

std::string to_string(const Diagnostic& diagnostic) {
  std::string text = place_prefix(diagnostic.file, diagnostic.line, diagnostic.column);
  text += severity_name(diagnostic.severity);
  text = printable(text + ": " + diagnostic.message + " [" + diagnostic.code + ']') + '\n';
  if (!diagnostic.source_line.empty()) {
    text += "  " + printable(diagnostic.source_line) + '\n';
    text += std::string(2 + diagnostic.caret, ' ') + "^\n";
  }
  if (!diagnostic.scenario.empty()) text += "  to reproduce it, run this scenario:\n";
  for (const std::string& line : diagnostic.scenario) text += "    " + printable(line) + '\n';
  return text;
}

std::string to_string(std::span<const Diagnostic> diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += to_string(diagnostic);
  return text;
}

std::string to_string(const LogEntry& entry) {
  const std::string label(entry.label);
  const bool has_value = entry.value.type() != Type::none;
  const std::string value = has_value ? to_string(entry.value) : "";
  if (!entry.is_problem())
    return printable(label + (has_value && !label.empty() ? ": " : "") + value);
  return printable(place_prefix(entry.file, entry.line, entry.column) + "error: " + value + " [" +
                   label + ']');
}

}  // namespace strata
