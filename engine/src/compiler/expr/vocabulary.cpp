#include "compiler/expr/vocabulary.hpp"

#include "base/assert.hpp"
#include "compiler/expr/scopes.hpp"
#include "compiler/expr/typing.hpp"

namespace strata::detail::inline compiler::inline expr {
namespace {

void merge(std::optional<Type>& type, std::optional<Type> another) {
  if (another) type = type ? common_type(*type, *another) : *another;
}

}  // namespace

bool is_platform_event(std::string_view name) {
  const std::string_view family = name.substr(0, name.find('.'));
  return family == "done" || family == "error";
}

Index find_state(const ChartData& chart, Word name, std::string_view code, LoadReport& report) {
  const std::string prefix = id_prefix(chart, name.place);
  const Index found =
      name.text.empty() ? no_index : chart.state_names.find(join(prefix, name.text));
  if (found == no_index)
    report.error(
        name.place, code,
        join("no state ", quote(name.text), report.suggest(name.text, chart.state_names, prefix)));
  return found;
}

Vocabulary::Vocabulary(const ChartData& chart) : chart_(chart) {
  STRATA_ASSERT(!chart.events.empty() && chart.events[0].name.empty());
  for (const FunctionInfo& function : chart.functions) functions_.add(function.name);
  for (const EventEntry& event : chart.events) {
    handles_platform_events_ |= is_platform_event(event.name);
    if (!event.declared) continue;
    event_names_.add(event.name);
    events_.insert(event.name);
    for (std::size_t at = 0; at < event.parameters.size(); ++at) {
      add_field(event.name, event.parameters[at]);
      if (const auto whole = vector_at(event.parameters, at)) add_field(event.name, *whole);
    }
  }
}

void Vocabulary::add_field(const std::string& event, const Parameter& field) {
  if (field_names_.find(field.name) == no_index) {
    field_names_.add(field.name);
    fields_.emplace_back();
  }
  fields_[field_names_.find(field.name)].try_emplace(event, field.type);
}

Index Vocabulary::variable(Word name) const {
  if (use_at(chart_, name.place) == no_index && shared.empty())
    return chart_.variable_names.find(name.text);
  const std::string full = join(variable_prefix(chart_, name.place), name.text);
  const auto outer = shared.find(full);
  return outer != shared.end() ? outer->second : chart_.variable_names.find(full);
}

std::vector<Index> Vocabulary::vector(Word name) const {
  std::vector<Index> parts;
  while (parts.size() < 3) {
    const Index part = variable({part_name(name.text, parts.size()), name.place});
    if (part == no_index || chart_.variables[part].type != Type::real) break;
    parts.push_back(part);
  }
  if (parts.size() == 1) parts.clear();
  return parts;
}

void Vocabulary::check_event(Word name, bool is_descriptor, LoadReport& report) const {
  if (events_.empty() || is_platform_event(name.text) || events_.contains(name.text)) return;
  const std::string family = join(name.text, ".");
  const auto member = events_.lower_bound(family);
  if (is_descriptor && member != events_.end() && member->starts_with(family)) return;
  report_undeclared(name, report);
}

void Vocabulary::report_undeclared(Word name, LoadReport& report) const {
  const std::string hint = report.suggest(name.text, event_names_);
  report.error(name.place, "undeclared-event",
               join("event ", quote(name.text), " is not declared",
                    hint.empty() ? "; add a <game:event> for it to the <datamodel>" : hint));
}

// What the declared events that a descriptor matches have for a field.
std::optional<Type> Vocabulary::type_below(Index descriptor, std::string_view field) {
  const Index index = field_names_.find(field);
  if (index == no_index) return std::nullopt;
  const auto [known, is_new] = known_.try_emplace({descriptor, index});
  if (!is_new) return known->second;

  const TypeByEvent& types = fields_[index];
  const std::string& name = chart_.events[descriptor].name;
  if (const auto exact = types.find(name); exact != types.end()) known->second = exact->second;
  const std::string family = name.empty() ? name : name + '.';
  for (auto at = types.lower_bound(family); at != types.end() && at->first.starts_with(family);
       ++at)
    merge(known->second, at->second);
  return known->second;
}

Type Vocabulary::field_type(Word field, const Scope& scope, LoadReport& report) {
  if (events_.empty()) return Type::any;
  std::optional<Type> type;
  bool any_event = scope.events.empty();
  if (!report.spend(field.place, scope.events.size())) return Type::any;
  for (const Index descriptor : scope.events) {
    const EventEntry& event = chart_.events[descriptor];
    if (is_platform_event(event.name) && !event.declared) return Type::any;
    any_event |= descriptor == 0;
    merge(type, type_below(descriptor, field.text));
  }
  if (any_event) merge(type, type_below(0, field.text));
  if (type) return *type;
  if (!any_event)
    report_field(field, chart_.events[scope.events.front()].name, report);
  else if (!handles_platform_events_ && !scope.in_finalize)
    report_field(field, {}, report);
  return Type::any;
}

Type Vocabulary::field_type(Word field, std::string_view event, LoadReport& report) const {
  if (!events_.contains(event)) return Type::any;
  if (const Index index = field_names_.find(field.text); index != no_index)
    if (const auto found = fields_[index].find(event); found != fields_[index].end())
      return found->second;
  report_field(field, event, report);
  return Type::any;
}

void Vocabulary::report_field(Word field, std::string_view lacking, LoadReport& report) const {
  const std::string hint = report.suggest(field.text, field_names_);
  report.error(field.place, "unknown-field",
               join(lacking.empty() ? "no declared event has a field "
                                    : join("event ", quote(lacking), " has no field "),
                    quote(field.text),
                    hint.empty() ? "; add it to the 'params' of the <game:event>" : hint));
}

}  // namespace strata::detail::inline compiler::inline expr
