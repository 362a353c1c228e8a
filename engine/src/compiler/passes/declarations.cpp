#include "compiler/passes/declarations.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "compiler/expr/lexer.hpp"
#include "compiler/expr/names.hpp"
#include "compiler/expr/scopes.hpp"
#include "compiler/passes/attributes.hpp"

namespace strata::detail::inline compiler::inline passes {
namespace {

// A used chart may declare again what another part of the chart has, if it declares it alike.
void check_repeat(Word name, std::string_view what, Place first, bool is_alike,
                  const ChartData& chart, LoadReport& report) {
  if (use_at(chart, first) == use_at(chart, name.place))
    return report_duplicate(name, what, first, chart, report);
  if (is_alike) return;
  report.error(name.place, "conflicting-declaration",
               join(quote(name.text), " is declared otherwise at line ",
                    std::to_string(chart.sources->locate(first).line), " of ",
                    chart.sources->sources()[first.source].name,
                    "; a chart and those that it uses must agree"));
}

bool is_same(const Parameter& a, const Parameter& b) {
  return a.name == b.name && a.type == b.type;
}

bool is_one_word(std::string_view name) {
  return name.find('.') == std::string_view::npos && is_identifier(join(name, ".x"));
}

std::vector<std::string> read_values(const Element& element, LoadReport& report) {
  std::vector<std::string> values;
  for (const Word value : read_words(element, "values", report)) {
    if (values.size() == limits::enum_values) {
      report.exceeded(value.place, limits::enum_values, "values in an enum");
      break;
    }
    if (!check_name(value, "a value", report)) continue;
    if (!is_one_word(value.text))
      report.error(
          value.place, "bad-name",
          join(quote(value.text),
               " cannot be a value; use letters, digits and '_', with spaces between the values"));
    else if (std::find(values.begin(), values.end(), value.text) != values.end())
      report.error(value.place, "bad-declaration",
                   join("two values are called ", quote(value.text)));
    values.emplace_back(value.text);
  }
  if (values.empty() && element.find("values") != nullptr)
    report.error(element.place, "bad-declaration", "an enum needs at least one value");
  return values;
}

void declare_enum(const Element& element, ChartData& chart, LoadReport& report) {
  const Word name = element.word("name");
  if (chart.model != DataModel::game)
    return report.error(element.place, "needs-game-datamodel",
                        "game:enum needs datamodel=\"game\"; use strings instead");
  if (!check_identifier(name, "an enum", report)) return;
  bool is_taken = !is_one_word(name.text);
  for (Type type = Type::none; type < Type::enumeration; type = Type(static_cast<int>(type) + 1))
    is_taken |= name.text == type_name(type);
  if (is_taken)
    return report.error(
        name.place, "bad-name",
        join(quote(name.text),
             " cannot be the name of an enum, as it has a dot or is that of a type"));
  EnumInfo info{std::string(name.text), read_values(element, report), element.place};
  for (const EnumInfo& first : chart.enums)
    if (first.name == info.name)
      return check_repeat(name, "an enum", first.place, are_alike(first, info), chart, report);
  if (chart.enums.size() == limits::enums) return report.halt(name.place, limits::enums, "enums");
  chart.enums.push_back(std::move(info));
}

void declare_event(const Element& element, ChartData& chart, LoadReport& report) {
  const Word name = element.word("name");
  if (!check_event_name(name, report)) return;
  EventInfo& event = chart.events[intern_event(name, chart, report)];
  EventInfo info{event.name,
                 true,
                 read_kind(element, report),
                 read_parameters(element, chart, report),
                 read_duration(element, "buffer", report),
                 element.place};
  if (!event.declared) return void(event = std::move(info));
  const bool is_alike = event.kind == info.kind && event.buffer == info.buffer &&
                        std::equal(event.parameters.begin(), event.parameters.end(),
                                   info.parameters.begin(), info.parameters.end(), is_same);
  check_repeat(name, "an event", event.place, is_alike, chart, report);
}

void declare_function(const Element& element, NameTable& names, ChartData& chart,
                      LoadReport& report) {
  const Word name = element.word("name");
  if (!check_identifier(name, "a function", report)) return;
  const Word result = element.word("returns");
  FunctionInfo info{
      std::string(name.text), read_parameters(element, chart, report),
      result.text.empty() || result.text == "void" ? Type::none : read_type(result, chart, report),
      element.place};
  if (dimensions(info.result) != 0) {
    report.error(result.place, "type-error",
                 "a function cannot return a vector; declare a <data> of that type, and bind a "
                 "getter to it");
    info.result = Type::any;
  }
  if (const Index index = names.find(name.text); index != no_index) {
    const FunctionInfo& first = chart.functions[index];
    const bool is_alike = first.result == info.result &&
                          std::equal(first.parameters.begin(), first.parameters.end(),
                                     info.parameters.begin(), info.parameters.end(), is_same);
    return check_repeat(name, "a function", first.place, is_alike, chart, report);
  }
  names.add(name.text);
  chart.functions.push_back(std::move(info));
}

}  // namespace

bool check_identifier(Word name, std::string_view what, LoadReport& report) {
  if (!check_name(name, what, report)) return false;
  if (is_identifier(name.text) && !is_built_in(name.text)) return true;
  report.error(name.place, "bad-name",
               join(quote(name.text), " cannot be the name of ", what,
                    "; use letters, digits, '_' and '.', and no word that expressions reserve"));
  return false;
}

void report_duplicate(Word name, std::string_view what, Place first, const ChartData& chart,
                      LoadReport& report) {
  const std::string_view file = chart.sources->sources()[first.source].name;
  report.error(
      name.place, "duplicate-id",
      join("there is already ", what, " called ", quote(name.text), ", at line ",
           std::to_string(chart.sources->locate(first).line),
           first.source == name.place.source ? "" : join(" of ", file), "; rename one of them"));
}

Index intern_event(Word name, ChartData& chart, LoadReport& report) {
  const std::string full = full_event_name(chart, name);
  name.text = full;
  const Index known = chart.event_names.find(name.text);
  if (known != no_index) return known;
  if (static_cast<std::size_t>(std::count(name.text.begin(), name.text.end(), '.')) >
      limits::event_name_dots)
    report.exceeded(name.place, limits::event_name_dots, "dots in the name of an event");
  EventEntry& event = chart.events.emplace_back();
  event.name = name.text;
  event.place = name.place;
  STRATA_ASSERT(chart.event_names.keys().size() + 1 == chart.events.size());
  return chart.event_names.add(name.text);
}

Word descriptor_name(Word descriptor) {
  std::string_view& name = descriptor.text;
  if (name == "*" || name.ends_with(".*")) name.remove_suffix(1);
  if (name.ends_with('.')) name.remove_suffix(1);
  return descriptor;
}

bool check_event_name(Word name, LoadReport& report) {
  if (!check_name(name, "an event", report)) return false;
  if (descriptor_name(name).text == name.text) return true;
  report.error(name.place, "bad-name",
               join(quote(name.text), " is a pattern, which only a <transition> can have"));
  return false;
}

void declare_names(const ChartElements& elements, ChartData& chart, LoadReport& report) {
  STRATA_ASSERT(chart.events.empty());
  intern_event({"", chart.place}, chart, report);
  for (const auto& [element, state] : elements.declarations)
    if (element->tag == Tag::enum_ && element->find("name") != nullptr)
      declare_enum(*element, chart, report);
  NameTable functions;
  for (const auto& [element, state] : elements.declarations) {
    if (element->find("name") == nullptr) continue;
    if (element->tag == Tag::event) declare_event(*element, chart, report);
    if (element->tag == Tag::function) declare_function(*element, functions, chart, report);
  }
}

}  // namespace strata::detail::inline compiler::inline passes
