#include "compiler/passes/declarations.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "compiler/expr/lexer.hpp"
#include "compiler/expr/names.hpp"
#include "compiler/passes/attributes.hpp"

namespace strata::detail::inline compiler::inline passes {
namespace {

void declare_event(const Element& element, ChartData& chart, LoadReport& report) {
  const Word name = element.word("name");
  if (!check_event_name(name, report)) return;
  EventEntry& event = chart.events[intern_event(name, chart, report)];
  if (event.declared) return report_duplicate(name, "an event", event.place, chart, report);
  event.declared = true;
  event.place = element.place;
  event.parameters = read_parameters(element, report);
  event.buffer = read_duration(element, "buffer", report);
}

void declare_function(const Element& element, NameTable& names, ChartData& chart,
                      LoadReport& report) {
  const Word name = element.word("name");
  if (!check_identifier(name, "a function", report)) return;
  if (const Index first = names.find(name.text); first != no_index)
    return report_duplicate(name, "a function", chart.functions[first].place, chart, report);
  names.add(name.text);
  const Word result = element.word("returns");
  chart.functions.push_back(
      {std::string(name.text), read_parameters(element, report),
       result.text.empty() || result.text == "void" ? Type::none : read_type(result, report),
       element.place});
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

void declare_events_and_functions(const ChartElements& elements, ChartData& chart,
                                  LoadReport& report) {
  STRATA_ASSERT(chart.events.empty());
  intern_event({"", chart.place}, chart, report);
  NameTable functions;
  for (const auto& [element, state] : elements.declarations) {
    if (element->find("name") == nullptr) continue;
    if (element->tag == Tag::event) declare_event(*element, chart, report);
    if (element->tag == Tag::function) declare_function(*element, functions, chart, report);
  }
}

}  // namespace strata::detail::inline compiler::inline passes
