// A scenario's bytes, split into lines.
#include "strata/scenario.hpp"

#include <algorithm>
#include <utility>

#include "compiler/input/encoding.hpp"
#include "strata/limits.hpp"

namespace strata {
namespace {

using detail::utf8_mark;

// Why nothing from this line on can be read as a scenario, if that is so.
std::string why_unreadable(std::string_view line) {
  if (line.find('\0') != std::string_view::npos)
    return "the scenario is not text, or is UTF-16 without a byte order mark; save it as UTF-8";
  if (line.size() > limits::scenario_line_bytes)
    return "the line is longer than the limit of " +
           std::to_string(limits::scenario_line_bytes >> 20) + " MiB";
  return {};
}

}  // namespace

ScenarioReader::ScenarioReader(std::string file, Input input)
    : file_(std::move(file)), input_(std::move(input)) {}

std::optional<Result<Command>> ScenarioReader::next() {
  while (read_line()) {
    if (std::string cause = fault_.empty() ? why_unreadable(line_) : std::exchange(fault_, {});
        !cause.empty()) {
      ended_ = true;
      return std::vector{
          diagnose({.line = number_}, file_, 0, "scenario-encoding", std::move(cause))};
    }
    // On any line, since scenarios get concatenated.
    if (line_.starts_with(utf8_mark)) line_.erase(0, utf8_mark.size());
    Result<Command> command = parse_command(line_, file_, number_);
    if (!command || command->kind != CommandKind::none) return command;
  }
  return std::nullopt;
}

// PowerShell writes UTF-16. Such a scenario is read to its end at once.
void ScenarioReader::convert_if_wide() {
  if (!unread_.starts_with('\xFF') && !unread_.starts_with('\xFE')) return;
  std::string bytes;
  for (; !unread_.empty() && bytes.size() <= limits::source_bytes; unread_ = input_())
    bytes += unread_;
  detail::Decoded decoded = detail::decode(bytes, {});
  fault_ = unread_.empty() ? std::move(decoded.fault)
                           : "the scenario is too long to be UTF-16; save it as UTF-8";
  if (!fault_.empty()) {
    number_ +=
        static_cast<std::uint32_t>(std::count(decoded.text.begin(), decoded.text.end(), '\n'));
    decoded.text = "\n";
  }
  const auto text = std::make_shared<const std::string>(std::move(decoded.text));
  unread_ = *text;
  input_ = [text] { return std::string_view(); };
}

// A line ends at its CR, without waiting to see whether an LF follows.
bool ScenarioReader::read_line() {
  line_.clear();
  ++number_;
  while (!ended_ && line_.size() <= limits::scenario_line_bytes) {
    if (unread_.empty()) unread_ = input_();
    if (number_ == 1 && line_.empty()) convert_if_wide();
    ended_ = unread_.empty();
    if (std::exchange(after_return_, false) && unread_.starts_with('\n')) unread_.remove_prefix(1);
    const auto is_line_end = [](char letter) { return letter == '\n' || letter == '\r'; };
    const std::string_view part(unread_.begin(),
                                std::find_if(unread_.begin(), unread_.end(), is_line_end));
    line_ += part;
    unread_.remove_prefix(part.size());
    if (unread_.empty()) continue;
    after_return_ = unread_[0] == '\r';
    unread_.remove_prefix(1);
    return true;
  }
  return !line_.empty();
}

Result<std::vector<Command>> parse_scenario(std::string_view text, std::string_view file) {
  ScenarioReader reader(std::string(file), [&text] { return std::exchange(text, {}); });
  std::vector<Command> commands;
  std::vector<Diagnostic> mistakes;
  while (std::optional<Result<Command>> command = reader.next()) {
    if (*command)
      commands.push_back(*std::move(*command));
    else
      mistakes.push_back(command->diagnostics()[0]);
  }
  if (!mistakes.empty()) return mistakes;
  return commands;
}

}  // namespace strata
