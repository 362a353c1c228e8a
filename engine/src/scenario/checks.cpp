#include "scenario/checks.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "chart/chart_data.hpp"
#include "scenario/syntax.hpp"

namespace strata::detail::inline scenario {
namespace {

constexpr std::size_t remembered_expressions = 1024;
constexpr std::size_t most_shown = 8;

bool is_as_written(Value given, Value written) {
  if (given.type() == Type::enumeration && written.type() == Type::string)
    return written.text().substr(written.text().rfind('.') + 1) == given.name();
  return given == written ||
         (given.type() == Type::handle && to_string(given) == to_string(written));
}

// Whether "job/Digging" is active: a state of the chart that is invoked as "job".
bool is_in_invoked(const View& machine, std::string_view path) {
  if (machine.chart().state(path)) return machine.active(path);
  const std::vector<Invoked> running = machine.invocations();
  return std::any_of(running.begin(), running.end(), [&](const Invoked& one) {
    return one.chart && path.starts_with(join(one.id, '/')) &&
           is_in_invoked(*one.chart, path.substr(one.id.size() + 1));
  });
}

// Why such a path names no state; empty if it does, or may once its chart is loaded.
std::string why_no_state(const ChartData& chart, std::string_view path) {
  if (chart.state_names.find(path) != no_index) return {};
  std::string why = join("no state '", path, "'", chart.state_names.suggest(path));
  for (const Invoke& invoke : chart.invokes) {
    if (!path.starts_with(join(invoke.id, '/'))) continue;
    why = invoke.chart == nullptr ? ""
                                  : why_no_state(*invoke.chart, path.substr(invoke.id.size() + 1));
    if (why.empty()) break;
  }
  return why;
}

std::string listed(std::span<const std::string_view> names) {
  std::string text;
  for (const std::string_view name : names) text += join(text.empty() ? "" : " ", name);
  return text.empty() ? "nothing" : text;
}

// As JavaScript's Boolean().
bool is_truthy(Value value) {
  if (value.type() == Type::json) return value.text() != "null";
  return value.is_text() ? !value.text().empty() : value.truth() && !std::isnan(value.number());
}

// The dotted names in an expression, outside its strings.
std::vector<std::string_view> names_in(std::string_view text) {
  std::vector<std::string_view> names;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view name(text.begin() + at,
                                std::find_if_not(text.begin() + at, text.end(), is_name_letter));
    if (!name.empty()) names.push_back(name);
    at = is_quote(text[at]) ? string_end(text, at) : at + std::max<std::size_t>(name.size(), 1);
  }
  return names;
}

// The offset in bytes of a column, which counts characters from 1.
std::size_t offset_of(std::string_view text, std::uint32_t column) {
  const auto reaches = [&column](unsigned char byte) {
    return (byte & 0xC0) != 0x80 && column-- <= 1;
  };
  return static_cast<std::size_t>(std::find_if(text.begin(), text.end(), reaches) - text.begin());
}

}  // namespace

bool Checks::has_state(const Argument& state) {
  if (chart().state(state.name)) return true;
  reporter_.fail(Ending::refused, state.offset, "unknown-state",
                 join("no state '", state.name, "'",
                      guess_name(state.name, chart(), chart().state_count(), &Chart::state_info)));
  return false;
}

void Checks::check_active() {
  const std::vector<std::string_view> leaves = machine_.leaves();
  const std::vector<Argument>& expected = command().arguments;
  const auto is_named = [](std::string_view leaf, const Argument& state) {
    return leaf == state.name;
  };
  if (std::equal(leaves.begin(), leaves.end(), expected.begin(), expected.end(), is_named)) return;

  std::vector<Index> states;
  std::vector<std::string_view> names;
  std::string advice;
  bool all_active = true;
  for (const Argument& state : expected) {
    if (!has_state(state)) return;
    states.push_back(chart().state(state.name).index());
    names.emplace_back(state.name);
    if (!chart().state_info(states.back()).is_leaf())
      advice = join("; '", state.name, "' is not a leaf, so write `expect In('", state.name, "')`");
    all_active = all_active && view().active_at(states.back());
  }
  std::sort(states.begin(), states.end());
  states.erase(std::unique(states.begin(), states.end()), states.end());
  if (advice.empty() && all_active && states.size() == leaves.size()) return;
  reporter_.fail(Ending::failed, command().offset, "wrong-states",
                 join("expected ", listed(names), ", but active: ", listed(leaves), advice));
}

void Checks::check_expression() {
  const Expression* const expression = compile();
  if (expression == nullptr) return;
  const std::optional<Value> value = machine_.evaluate(object_, *expression);
  if (!value) return;  // the machine has logged why
  if (value->type() != Type::boolean && chart().data_model() != DataModel::ecmascript)
    return reporter_.fail(Ending::refused, command().offset, "type-mismatch",
                          join("expected a condition, but this is ", a_type(value->type()), ": ",
                               to_literal(*value)));
  if (is_truthy(*value)) return;
  reporter_.fail(Ending::failed, command().offset, "failed-expectation",
                 join("expected ", command().subject, ", but it is false", readings(),
                      "; active: ", listed(machine_.leaves())));
}

void Checks::check_sent(std::span<const Message> sent) {
  const auto matches = [&](const Message& message) {
    const auto has = [&](const Argument& field) {
      return is_as_written(message[field.name], field.value.value());
    };
    return message.name() == command().subject &&
           std::all_of(command().arguments.begin(), command().arguments.end(), has);
  };
  if (std::any_of(sent.begin(), sent.end(), matches)) return;
  std::string others;
  for (const Message& message : sent.first(std::min(sent.size(), most_shown))) {
    others += join(others.empty() ? "" : ", ", message.name());
    for (const Field& field : message.fields())
      others += join(' ', field.name, field.name.empty() ? "= " : "=", to_literal(field.value));
  }
  reporter_.fail(Ending::failed, command().offset, "not-sent",
                 join("expected ", to_string(command()), ", but the chart sent ",
                      sent.empty() ? "nothing" : others, sent.size() > most_shown ? ", ..." : ""));
}

void Checks::check_called(std::span<const Message> calls) {
  const std::vector<Argument>& wanted = command().arguments;
  const auto is_same = [](const Field& given, const Argument& written) {
    return is_as_written(given.value, written.value.value());
  };
  std::string others;
  std::size_t count = 0;
  for (const Message& call : calls) {
    const std::vector<Field> given = call.fields();
    if (call.name() == command().subject &&
        (command().kind == CommandKind::called ||
         std::equal(given.begin(), given.end(), wanted.begin(), wanted.end(), is_same)))
      return;
    if (++count > most_shown) continue;
    others += join(others.empty() ? "" : ", ", call.name(), '(');
    for (const Field& argument : given)
      others += join(&argument == given.data() ? "" : ", ", to_literal(argument.value));
    others += ')';
  }
  reporter_.fail(Ending::failed, command().offset, "not-called",
                 join("expected ", to_string(command()), ", but the chart called ",
                      calls.empty() ? "nothing" : others, count > most_shown ? ", ..." : ""));
}

// A chart's own In() cannot see into the charts that it invokes. This puts the answer in place of
// each such question, padded so that all else keeps its column.
bool Checks::answer_for_invoked_charts(std::string& text) {
  for (std::size_t at = 0; at < text.size();) {
    if (!is_quote(text[at])) {
      ++at;
      continue;
    }
    const std::size_t open = std::exchange(at, string_end(text, at));
    if (at == std::string::npos || open < 3) continue;
    const std::string path = text.substr(open + 1, at - open - 2);
    const std::size_t bracket = text.find_last_not_of(' ', open - 1);
    const std::size_t close = text.find_first_not_of(' ', at);
    if (path.find('/') == std::string::npos || chart().state(path) ||
        !std::string_view(text).substr(0, bracket + 1).ends_with("In(") ||
        close == std::string::npos || text[close] != ')')
      continue;
    if (std::string why = why_no_state(data_of(chart()), path); !why.empty()) {
      reporter_.fail(Ending::refused, command().offset + open + 1, "unknown-state", std::move(why));
      return false;
    }
    std::string answer = is_in_invoked(view(), path) ? "true" : "false";
    answer.resize(close + 3 - bracket, ' ');
    text.replace(bracket - 2, answer.size(), answer);
  }
  return true;
}

const Expression* Checks::compile() {
  std::string text = command().subject;
  if (!answer_for_invoked_charts(text)) return nullptr;
  if (const auto known = expressions_.find(text); known != expressions_.end())
    return &known->second;
  const Result<Expression> expression = compile_expression(chart(), text);
  if (!expression) {
    for (const Diagnostic& mistake : expression.diagnostics())
      reporter_.fail(Ending::refused, command().offset + offset_of(text, mistake.column),
                     mistake.code, mistake.message);
    return nullptr;
  }
  if (expressions_.size() == remembered_expressions) expressions_.clear();
  return &expressions_.emplace(text, *expression).first->second;
}

// " (hp is 2, name is "Ada")" for the variables that the expression mentions.
std::string Checks::readings() const {
  std::vector<bool> shown(chart().variable_count());
  std::string text;
  for (std::string_view name : names_in(command().subject)) {
    if (!chart().variable(name)) name = name.substr(0, name.find('.'));  // a script's object
    const VariableId variable = chart().variable(name);
    if (!variable || shown[variable.index()]) continue;
    shown[variable.index()] = true;
    text += join(text.empty() ? " (" : ", ", name, " is ", to_literal(view().get(variable)));
  }
  return text.empty() ? text : text + ')';
}

}  // namespace strata::detail::inline scenario
