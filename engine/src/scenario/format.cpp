// One line of a scenario, from a Command to text.
#include "strata/scenario.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "scenario/syntax.hpp"

namespace strata {
namespace {

using detail::join;

std::string quoted_if_needed(std::string_view name) {
  const auto is_special = [](unsigned char byte) {
    return byte <= ' ' || byte == 0xA0 ||  // the last byte of a no-break space
           std::string_view("#\"'=(,").find(static_cast<char>(byte)) != std::string_view::npos;
  };
  return std::any_of(name.begin(), name.end(), is_special) ? to_literal(name) : std::string(name);
}

std::string duration_text(Duration duration) {
  const std::int64_t nanoseconds = duration.nanoseconds();
  if (nanoseconds % 1'000'000'000 == 0) return std::to_string(nanoseconds / 1'000'000'000) + 's';
  return to_string(Value(static_cast<double>(nanoseconds) / 1e6)) + "ms";
}

std::string in_brackets(const std::vector<Argument>& values) {
  std::string text;
  for (const Argument& one : values)
    text += join(text.empty() ? "" : ", ", to_literal(one.value.value()));
  return join('(', text, ')');
}

}  // namespace

std::string to_string(const Command& command) {
  std::string line(detail::keyword_of(command.kind).name);
  if (!command.when.name.empty())
    line = join("when ", quoted_if_needed(command.when.name), ' ', line);
  if (command.kind == CommandKind::step) return join(line, ' ', duration_text(command.duration));
  if (command.kind == CommandKind::expect) return join(line, ' ', command.subject);

  if (!command.subject.empty()) line += ' ' + quoted_if_needed(command.subject);
  if (command.kind == CommandKind::set_result) line += "()";
  if (command.kind == CommandKind::called_with) return line + in_brackets(command.arguments);
  if (command.kind == CommandKind::set && !command.arguments.empty())
    return join(line, " = vec", std::to_string(command.arguments.size()),
                in_brackets(command.arguments));
  if (command.arguments.size() == 1 && command.arguments[0].name.empty())
    return join(line, " = ", to_literal(command.arguments[0].value.value()));
  if (command.kind == CommandKind::set || command.kind == CommandKind::set_result)
    line += " = " + to_literal(command.value.value());
  for (const Argument& argument : command.arguments) {
    line += ' ' + quoted_if_needed(argument.name);
    if (command.kind != CommandKind::active) line += '=' + to_literal(argument.value.value());
  }
  return line;
}

}  // namespace strata
