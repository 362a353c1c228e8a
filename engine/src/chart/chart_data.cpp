#include "chart/chart_data.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace strata::detail::inline chart {

namespace {

bool is_system_event(std::string_view name) {
  const std::string_view family = name.substr(0, name.find('.'));
  return family == "done" || family == "error";
}

std::optional<std::string> check_field(const ChartData& chart, const EventInfo& event,
                                       const Field& field) {
  const Value value = field.value;
  if (field.name.empty() && event.parameters.empty()) return std::nullopt;
  if (field.name.empty()) return join("event '", event.name, "' takes fields, not one value");
  for (std::size_t at = 0; at < event.parameters.size(); ++at) {
    const Parameter& plain = event.parameters[at];
    const std::optional<Parameter> whole =
        plain.name == field.name ? std::nullopt : vector_at(event.parameters, at);
    const auto& [name, type] = whole ? *whole : plain;
    if (name != field.name) continue;
    if (chart.accepts(type, value) || (is_enum(type) && value.type() == Type::integer))
      return std::nullopt;
    return join("field '", field.name, "' of event '", event.name, "' is ", chart.a_type(type),
                ", not ", is_enum(type) ? join("'", to_string(value), "'") : a_type(value.type()));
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
  if (events[event].kind == Ownership::private_)
    return join("event '", events[event].name, "' is private, so only the chart sends it");
  for (const Field& field : payload)
    if (auto problem = check_field(*this, events[event], field)) return problem;
  return std::nullopt;
}

std::string ChartData::a_type(Type type) const {
  const EnumInfo* const named = enum_of(type);
  return named == nullptr ? detail::a_type(type) : join("a value of '", named->name, "'");
}

bool ChartData::accepts(Type type, Value value) const {
  if (const EnumInfo* const named = enum_of(type))
    return (value.type() == Type::string || value.type() == Type::enumeration) &&
           find_value(*named, value.name()) != no_index;
  return type == Type::handle ? Conversion{type}.inward(value).has_value()
                              : fits(value.type(), type);
}

bool fits_across(const ChartData& giver, Type from, const ChartData& taker, Type to) {
  if (!is_enum(from) || !is_enum(to)) return fits(from, to);
  return are_alike(*giver.enum_of(from), *taker.enum_of(to));
}

std::string why_unshared(const ChartData& inner, const Variable& variable, const ChartData& outer) {
  const std::string subject = join("'", variable.name, "' is shared, but ");
  const Index index = outer.variable_names.find(variable.name);
  if (outer.model != DataModel::game)
    return subject + "the chart that invokes it does not have datamodel=\"game\"";
  if (index == no_index)
    return join(subject, "the chart that invokes it has no such <data>",
                outer.variable_names.suggest(variable.name));
  const Variable& theirs = outer.variables[index];
  if (held_as(theirs.type) != held_as(variable.type) ||
      !fits_across(outer, theirs.type, inner, variable.type))
    return join(subject, "it is ", inner.a_type(variable.type), " here and ",
                is_enum(theirs.type) ? "a value of another enum" : outer.a_type(theirs.type),
                " in the chart that invokes it");
  if (variable.base != no_index)
    return subject + "has a game:modify, which only the chart that owns it can have";
  return {};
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
