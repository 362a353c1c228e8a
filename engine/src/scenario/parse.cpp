// One line of a scenario, from text to a Command.
#include "strata/scenario.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "chart/source_set.hpp"
#include "scenario/json_text.hpp"
#include "scenario/syntax.hpp"
#include "strata/limits.hpp"

namespace strata {
namespace detail::inline scenario {
namespace {

constexpr std::size_t npos = std::string_view::npos;

// The bytes of the space that `text` starts with. Text pasted from a page has no-break spaces.
std::size_t space_bytes(std::string_view text) {
  if (text.empty()) return 0;
  if (text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r')) return 1;
  return text[0] == '\xC2' && text.starts_with("\xC2\xA0") ? 2 : 0;
}

std::optional<Value> read_number(std::string_view word) {
  if (const std::optional<Value> whole = read_integer(word)) return whole;
  const bool negative = word.starts_with('-');
  if (negative || word.starts_with('+')) word.remove_prefix(1);
  double number = std::numeric_limits<double>::infinity();
  if (word != "Infinity") {
    if (word.find_first_of("0123456789.") != 0) return std::nullopt;
    const auto [rest, error] = read_decimal(word, number);
    if (error != std::errc() || rest != word.data() + word.size()) return std::nullopt;
  }
  const bool whole = number == std::floor(number) && number < 0x1p53;
  return Value(whole ? Type::integer : Type::real, negative ? -number : number);
}

bool is_word(std::string_view text) {
  return text.find_first_of("0123456789.") != 0 &&
         std::all_of(text.begin(), text.end(), is_name_letter);
}

std::string with_decimal_point(std::string_view text) {
  std::string changed(text);
  std::replace(changed.begin(), changed.end(), ',', '.');
  return changed;
}

class LineParser {
 public:
  explicit LineParser(Command& command) : command_(command), text_(command.text) {}

  /// False when the line is malformed; `position` and `problem` then say where and why.
  bool parse() {
    if (at_end()) return true;
    const std::size_t start = at_;
    const std::string_view keyword = word();
    if (keyword == "when") return when();
    const auto known = std::find_if(keywords.begin() + 1, keywords.end(),
                                    [&](const Keyword& one) { return one.name == keyword; });
    if (known == keywords.end()) return unknown_command(start, keyword);
    command_.kind = static_cast<CommandKind>(known - keywords.begin());
    return operands();
  }

  std::size_t position() const { return at_; }
  const std::string& problem() const { return problem_; }

 private:
  bool operands() {
    const bool missing = at_end();
    command_.offset = offset();
    if (missing) return expected(join("more after '", keyword_of(command_.kind).name, "'"));
    switch (command_.kind) {
      case CommandKind::go_to:
        return name(command_.subject, "a state", "") && nothing_more();
      case CommandKind::send:
      case CommandKind::sent:
        return name(command_.subject, "an event", "") && payload();
      case CommandKind::finish:
        return name(command_.subject, "an invocation", "") && payload();
      case CommandKind::called:
        return call();
      case CommandKind::start:
        return fields("variable");
      case CommandKind::set:
        return set();
      case CommandKind::step:
        return step();
      case CommandKind::active:
        return active();
      case CommandKind::expect:
        return expression();
      default:
        return path();
    }
  }

  bool unknown_command(std::size_t start, std::string_view keyword) {
    std::vector<std::string_view> names{"when"};
    for (const Keyword& known : keywords) names.push_back(known.name);
    std::string advice = did_you_mean(keyword, names);
    if (keyword.starts_with('<')) advice = "; this looks like a chart, not a scenario";
    if (keyword.find('\x1b') != npos) advice = "; it holds a terminal's colour code";
    if (advice.empty())
      advice =
          "; there are chart, start, send, set, when, step, goto, finish, active, expect, called, "
          "sent, save, load and reload";
    return fail(start, join("no command '", keyword, "'", advice));
  }

  bool when() {
    command_.kind = CommandKind::set;
    if (!at_end() && !argument(command_.when, "a state", "")) return false;
    const bool missing = at_end();
    const std::size_t start = at_;
    if (missing || word() != "set")
      return fail(start, "expected a state and 'set', as in `when Jump set on_floor = false`");
    return operands();
  }

  bool payload() {
    if (!take('=')) return fields("field");
    const std::size_t start = at_;
    if (!value(command_.arguments.emplace_back().value)) return false;
    return at_end() ||
           fail(start - 1,
                "a payload is either one value after '=', or fields, as in `send hit damage=3`");
  }

  bool call() {
    if (!name(command_.subject, "a function", "(")) return false;
    if (!take('(')) return nothing_more();
    command_.kind = CommandKind::called_with;
    while (!take(')')) {
      if (!command_.arguments.empty() && !take(',')) return expected("',' or ')'");
      if (!(is_at_vector() ? vector({}) : value(command_.arguments.emplace_back().value, ",)")))
        return false;
    }
    return nothing_more();
  }

  bool fields(std::string_view kind) {
    while (!at_end()) {
      Argument& field = command_.arguments.emplace_back();
      if (!argument(field, join("a ", kind), "=")) return false;
      if (!take('=')) return expected(join("'=' and a value after '", field.name, "'"));
      if (!is_at_vector()) {
        if (!value(field.value)) return false;
        continue;
      }
      const Argument whole = std::move(field);
      command_.arguments.pop_back();
      if (!vector(whole)) return false;
    }
    if (command_.arguments.size() < 2) return true;
    std::set<std::string_view> names;
    for (const Argument& field : command_.arguments)
      if (!names.insert(field.name).second)
        return fail(field.offset, join(kind, " '", field.name, "' is given twice"));
    return true;
  }

  bool set() {
    if (!name(command_.subject, "a variable", "=(")) return false;
    if (take('(')) {
      command_.kind = CommandKind::set_result;
      if (!take(')')) return expected("')', since a result does not depend on arguments");
    }
    if (!take('=')) return expected(join("'=' and a value after '", command_.subject, "'"));
    const bool is_vector = command_.kind == CommandKind::set && is_at_vector();
    return (is_vector ? vector({command_.subject, {}, command_.offset}) : value(command_.value)) &&
           nothing_more();
  }

  bool is_at_vector() {
    return !at_end() &&
           (text_.substr(at_).starts_with("vec2(") || text_.substr(at_).starts_with("vec3("));
  }

  // Adds an argument for each part.
  bool vector(const Argument& whole) {
    const std::size_t size = word("(") == "vec2" ? 2 : 3;
    for (std::size_t axis = 0; axis < size; ++axis) {
      const bool goes_on = take(axis == 0 ? '(' : ',') && !at_end();
      const std::size_t start = at_;
      const std::optional<Value> part = goes_on ? read_number(word(",)")) : std::nullopt;
      if (!part)
        return fail(start, join("expected ", std::to_string(size), " numbers, as in vec2(1, 0.5)"));
      command_.arguments.push_back({part_name(whole.name, axis), *part, whole.offset});
    }
    return take(')') || fail(at_, "expected ')' after the parts of the vector");
  }

  bool step() {
    const std::string_view length = rest(text_.find('#', at_));
    if (const std::optional<Duration> duration = parse_duration(length)) {
      command_.duration = *duration;
      return true;
    }
    std::string advice = "; write a number and a unit, such as 16ms or 1.5s, up to 146 years";
    if (length.starts_with('-')) advice = "; time cannot go back";
    for (const char* unit : {"", "s"})
      if (const std::string guess = with_decimal_point(length) + unit; parse_duration(guess))
        advice = join("; did you mean '", guess, "'?");
    return fail(command_.offset, join("'", length, "' is not a duration", advice));
  }

  bool active() {
    while (!at_end()) {
      if (!argument(command_.arguments.emplace_back(), "a state", ",")) return false;
      take(',');
    }
    return true;
  }

  // A quote that is never closed is left for the chart's data model to judge.
  bool expression() {
    std::size_t end = at_;
    while (end < text_.size() && text_[end] != '#')
      end = is_quote(text_[end]) || text_[end] == '`' ? string_end(text_, end) : end + 1;
    command_.subject = rest(end);
    return true;
  }

  bool path() {
    if (is_quote(text_[at_])) return name(command_.subject, "a file", "") && nothing_more();
    command_.subject = rest(text_.find('#', at_));
    return true;
  }

  bool value(Literal& result, std::string_view stops = {}) {
    if (at_end()) return expected("a value");
    if (text_[at_] == '{' || text_[at_] == '[') return json(result);
    if (is_quote(text_[at_])) {
      std::string text;
      if (!string(text)) return false;
      result = Value(text);
      return true;
    }
    const std::size_t start = at_;
    const std::string_view bare = word(stops);
    const std::optional<Value> constant = read_constant(bare);
    result = constant.value_or(Value(bare));
    if (constant) return true;
    if (bare.ends_with(',')) return fail(at_ - 1, "unexpected ','; spaces separate fields");
    if (const std::string guess = with_decimal_point(bare); read_number(guess))
      return fail(start, join("'", bare, "' is not a number; did you mean '", guess, "'?"));
    if (bare.starts_with("\xE2\x80"))
      return fail(start, "this is a typographic quote or dash; type a plain one");
    const CommandKind kind = command_.kind;
    if (kind != CommandKind::set && kind != CommandKind::set_result && kind != CommandKind::start)
      return !bare.empty() || expected("a value");
    // Only the chart can tell whether a word is the value of an enum.
    result = Value::named(bare, 0);
    if (bare.size() <= 2 * limits::name_bytes && is_word(bare)) return true;
    return fail(start, join("'", bare,
                            "' is not a value; write a number, true, false or a string in quotes"));
  }

  bool json(Literal& result) {
    const std::size_t start = at_;
    std::size_t depth = 0;
    do {
      const char letter = text_[at_];
      if (letter == '{' || letter == '[') ++depth;
      if (letter == '}' || letter == ']') --depth;
      if (depth > limits::nesting)
        return fail(at_, join("JSON is nested deeper than ", std::to_string(limits::nesting)));
      at_ = letter == '"' ? string_end(text_, at_) : at_ + 1;
    } while (depth > 0 && at_ < text_.size());
    const std::string_view text = text_.substr(start, at_ - start);
    if (!is_json(text)) return fail(start, R"(this is not JSON; write it as in {"a": [1, "two"]})");
    result = Value(Type::json, text);
    return true;
  }

  bool string(std::string& result) {
    const std::size_t end = string_end(text_, at_);
    if (end == npos) return fail(at_, join("the string has no closing ", text_[at_]));
    std::optional<std::string> text = unquote(text_.substr(at_, end - at_));
    if (!text) return fail(at_, R"(the string has a wrong escape; write a backslash as \\)");
    result = std::move(*text);
    at_ = end;
    return true;
  }

  bool argument(Argument& result, std::string_view what, std::string_view stops) {
    result.offset = offset();
    return name(result.name, what, stops);
  }

  bool name(std::string& result, std::string_view what, std::string_view stops) {
    if (!is_quote(text_[at_])) {
      result = word(stops);
    } else if (!string(result)) {
      return false;
    }
    return !result.empty() || expected(join("the name of ", what));
  }

  std::string_view word(std::string_view stops = {}) {
    const std::size_t start = at_;
    while (at_ < text_.size() && text_[at_] != '#' && space_bytes(text_.substr(at_)) == 0 &&
           std::find(stops.begin(), stops.end(), text_[at_]) == stops.end())
      ++at_;
    return text_.substr(start, at_ - start);
  }

  // The text up to `end`, without the spaces that it ends with.
  std::string_view rest(std::size_t end) {
    std::string_view text = text_.substr(at_, end - at_);
    at_ += text.size();
    while (text.ends_with("\xC2\xA0") || space_bytes(text.substr(text.size() - 1)) == 1)
      text.remove_suffix(text.ends_with('\xA0') ? 2 : 1);
    return text;
  }

  // Skips spaces first.
  bool at_end() {
    while (const std::size_t bytes = space_bytes(text_.substr(at_))) at_ += bytes;
    return at_ == text_.size() || text_[at_] == '#';
  }

  bool take(char letter) {
    if (at_end() || text_[at_] != letter) return false;
    ++at_;
    return true;
  }

  bool nothing_more() { return at_end() || expected("the end of the line"); }

  bool expected(std::string_view what) {
    return fail(at_, join("expected ", what, ", as in `", keyword_of(command_.kind).example, "`"));
  }

  bool fail(std::size_t position, std::string problem) {
    at_ = position;
    problem_ = std::move(problem);
    return false;
  }

  std::uint32_t offset() const { return static_cast<std::uint32_t>(at_); }

  Command& command_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::string problem_;
};

}  // namespace

std::optional<Value> read_constant(std::string_view word) {
  if (word == "true" || word == "false") return word == "true";
  if (word == "null") return Value(Type::json, word);
  if (word == "undefined") return Value();
  if (word == "NaN") return std::numeric_limits<double>::quiet_NaN();
  return read_number(word);
}

}  // namespace detail::inline scenario

Result<Command> parse_command(std::string_view text, std::string_view file, std::uint32_t line) {
  Command command{.text = std::string(text), .line = line};
  detail::LineParser parser(command);
  const bool parsed = parser.parse();
  if (!detail::is_utf8(parsed ? text.substr(0, parser.position())
                              : text))  // comments may be anything
    return std::vector{diagnose(command, file, 0, "scenario-encoding",
                                "this line is not UTF-8; save the scenario as UTF-8")};
  if (!parsed)
    return std::vector{
        diagnose(command, file, parser.position(), "scenario-syntax", parser.problem())};
  return command;
}

Diagnostic diagnose(const Command& command, std::string_view file, std::size_t offset,
                    std::string code, std::string message) {
  detail::SourceSet line;
  line.add({std::string(file), command.text});
  const Place place{0, static_cast<std::uint32_t>(std::min(offset, command.text.size()))};
  Diagnostic diagnostic =
      line.diagnose(place, Severity::error, std::move(code), std::move(message));
  diagnostic.line = command.line;
  return diagnostic;
}

}  // namespace strata
