#include "chart/chart_data.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace strata::detail::inline chart {

namespace {

bool is_system_event(std::string_view name) {
  const std::string_view family = name.substr(0, name.find('.'));
  return family == "done" || family == "error";
}

std::optional<std::string> check_field(const EventInfo& event, const Field& field) {
  for (const Parameter& parameter : event.parameters) {
    if (parameter.name != field.name) continue;
    if (fits(field.value.type(), parameter.type)) return std::nullopt;
    return join("field '", field.name, "' of event '", event.name, "' is ", a_type(parameter.type),
                ", not ", a_type(field.value.type()));
  }
  std::vector<std::string_view> names;
  for (const Parameter& parameter : event.parameters) names.push_back(parameter.name);
  return join("event '", event.name, "' has no field '", field.name, "'",
              did_you_mean(field.name, names));
}

}  // namespace

Index ChartData::closest_event(std::string_view event_name) const {
  for (;;) {
    const Index found = event_names.find(event_name);
    if (found != no_index) return found;
    const std::size_t dot = event_name.rfind('.');
    if (dot == std::string_view::npos) return 0;
    event_name = event_name.substr(0, dot);
  }
}

bool ChartData::matches(const Transition& transition, Index event) const {
  if (event == no_index) return transition.events.empty();
  for (; event != no_index; event = events[event].prefix)
    if (std::find(transition.events.begin(), transition.events.end(), event) !=
        transition.events.end())
      return true;
  return false;
}

std::optional<std::string> ChartData::check_event(Index event, Payload payload) const {
  if (!events[event].declared) return check_undeclared(events[event].name);
  for (const Field& field : payload)
    if (auto problem = check_field(events[event], field)) return problem;
  return std::nullopt;
}

bool ChartData::silenced(Place where, std::string_view code) const {
  return std::any_of(silences.begin(), silences.end(), [&](const Silence& silence) {
    return silence.begin.source == where.source && silence.begin.offset <= where.offset &&
           where.offset < silence.end && silence.code == code;
  });
}

bool is_scxml_invoke_type(std::string_view type) {
  return type.empty() || type == "scxml" || type == "http://www.w3.org/TR/scxml/" ||
         type == "http://www.w3.org/TR/scxml";
}

bool is_scxml_send_type(std::string_view type) {
  return type.empty() || type == "scxml" ||
         type == "http://www.w3.org/TR/scxml/#SCXMLEventProcessor";
}

std::optional<std::string> ChartData::check_undeclared(std::string_view event) const {
  if (event.empty()) return "an event needs a name";
  if (!declares_events || is_system_event(event)) return std::nullopt;
  return join("event '", event, "' is not declared", event_names.suggest(event));
}

}  // namespace strata::detail::inline chart
