// Questions about a chart.
#include <algorithm>
#include <unordered_set>

#include "chart/chart_data.hpp"
#include "chart/text.hpp"

namespace strata {
namespace detail {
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

std::optional<std::string> check_undeclared(const ChartData& chart, std::string_view name) {
  if (name.empty()) return "an event needs a name";
  if (!chart.declares_events || is_system_event(name)) return std::nullopt;
  return join("event '", name, "' is not declared", chart.event_names.suggest(name));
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
  if (!events[event].declared) return check_undeclared(*this, events[event].name);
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

}  // namespace detail

namespace {

template <class IdType>
IdType find_id(const detail::NameTable& names, std::string_view name) {
  const Index index = name.empty() ? no_index : names.find(name);
  return index == no_index ? IdType() : IdType(index, name);
}

template <class Table>
Index count(const Table& table) {
  return static_cast<Index>(table.size());
}

}  // namespace

StateId Chart::state(std::string_view name) const {
  return find_id<StateId>(data_->state_names, name);
}
EventId Chart::event(std::string_view name) const {
  return find_id<EventId>(data_->event_names, name);
}
VariableId Chart::variable(std::string_view name) const {
  return find_id<VariableId>(data_->variable_names, name);
}

std::string_view Chart::name() const { return data_->name; }
DataModel Chart::data_model() const { return data_->model; }
std::span<const Source> Chart::sources() const { return data_->sources->sources(); }

std::vector<Chart> Chart::children() const {
  std::vector<Chart> charts;
  std::unordered_set<const detail::ChartData*> seen;
  for (const detail::Invoke& invoke : data_->invokes)
    if (invoke.chart != nullptr && seen.insert(invoke.chart).second)
      charts.emplace_back(std::shared_ptr<const detail::ChartData>(data_, invoke.chart));
  return charts;
}

Index Chart::state_count() const { return count(data_->states); }
Index Chart::transition_count() const { return count(data_->transitions); }
Index Chart::event_count() const { return count(data_->events); }
Index Chart::variable_count() const { return data_->declared_variables; }
Index Chart::function_count() const { return count(data_->functions); }
Index Chart::invariant_count() const { return count(data_->invariants); }
const StateInfo& Chart::state_info(Index state) const { return data_->states[state]; }
const TransitionInfo& Chart::transition_info(Index transition) const {
  return data_->transitions[transition];
}
const EventInfo& Chart::event_info(Index event) const { return data_->events[event]; }
const VariableInfo& Chart::variable_info(Index variable) const {
  return data_->variables[variable];
}
const FunctionInfo& Chart::function_info(Index function) const {
  return data_->functions[function];
}
const InvariantInfo& Chart::invariant_info(Index invariant) const {
  return data_->invariants[invariant];
}

bool Chart::matches(Index transition, std::string_view event) const {
  return data_->matches(data_->transitions[transition], data_->closest_event(event));
}

std::optional<std::string> Chart::check_event(std::string_view name, Payload payload) const {
  const Index index = data_->event_names.find(name);
  return index == no_index ? detail::check_undeclared(*data_, name)
                           : data_->check_event(index, payload);
}

Diagnostic Chart::diagnose(Place place, Severity severity, std::string code,
                           std::string message) const {
  return data_->sources->diagnose(place, severity, std::move(code), std::move(message));
}

}  // namespace strata
