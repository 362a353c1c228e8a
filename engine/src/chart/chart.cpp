#include "strata/chart.hpp"

#include <unordered_set>

#include "chart/chart_data.hpp"

namespace strata {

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

bool Chart::is_inline() const { return data_->is_inline; }

std::vector<Chart> Chart::family() const {
  std::vector<Chart> charts{*this};
  std::unordered_set<const detail::ChartData*> seen{data_.get()};
  for (std::size_t next = 0; next < charts.size(); ++next)
    for (const Chart& child : charts[next].children())
      if (seen.insert(child.data_.get()).second) charts.push_back(child);
  return charts;
}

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
std::span<const EnumInfo> Chart::enums() const { return data_->enums; }
const EnumInfo* Chart::enum_of(Type type) const { return data_->enum_of(type); }
std::string_view Chart::type_name(Type type) const {
  return enum_of(type) != nullptr ? enum_of(type)->name : strata::type_name(type);
}
bool Chart::accepts(Type type, Value value) const { return data_->accepts(type, value); }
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
  return index == no_index ? data_->check_undeclared(name) : data_->check_event(index, payload);
}

Diagnostic Chart::diagnose(Place place, Severity severity, std::string code,
                           std::string message) const {
  return data_->sources->diagnose(place, severity, std::move(code), std::move(message));
}

}  // namespace strata
