#include "inspector/describe.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "inspector/paths.hpp"
#include "strata/recorder.hpp"

namespace strata::inspector {
namespace {

using nlohmann::json;

std::string dumped(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

Diagnostic locate(const Chart& chart, Place place) {
  return chart.diagnose(place, Severity::note, {}, {});
}

std::string place_of(const Diagnostic& where) {
  return file_name(where.file) + ':' + std::to_string(where.line);
}

const char* kind_of(const StateInfo& state) {
  if (state.is_leaf()) return "leaf";
  if (state.is_history()) return "history";
  return state.kind == StateKind::parallel ? "parallel" : "compound";
}

json typed(const Chart& chart, const std::string& name, Type type,
           Ownership kind = Ownership::open) {
  json described{{"name", name}, {"type", chart.type_name(type)}};
  if (const EnumInfo* const named = chart.enum_of(type)) described["values"] = named->values;
  if (kind == Ownership::constant || kind == Ownership::private_) described["readOnly"] = true;
  return described;
}

/// For each state, the transitions of its own, of its descendants and of its ancestors that leave
/// it, and those of its own that have no target. Later sources come first.
std::vector<json::array_t> ways_out(const Chart& chart) {
  std::vector<json::array_t> ways(chart.state_count());
  for (Index source = chart.state_count(); source-- > 0;) {
    const StateInfo& info = chart.state_info(source);
    for (Index transition = info.first_transition; transition < info.end_transition; ++transition) {
      const json key = transition_key(chart, transition);
      const Index domain = chart.domain(transition);
      if (domain == no_index) {
        ways[source].push_back(key);
        continue;
      }
      for (Index state = source; state != domain; state = chart.state_info(state).parent)
        ways[state].push_back(key);
      for (Index state = source + 1; state < info.end; ++state) ways[state].push_back(key);
    }
  }
  return ways;
}

json states_of(const Chart& chart) {
  const std::vector<json::array_t> ways = ways_out(chart);
  json states = json::array();
  for (Index index = 0; index < chart.state_count(); ++index) {
    const StateInfo& state = chart.state_info(index);
    states.push_back({{"index", index},
                      {"name", state.name},
                      {"kind", kind_of(state)},
                      {"parent", state.parent},
                      {"end", state.end},
                      {"waysOut", ways[index]}});
  }
  return states;
}

json transitions_of(const Chart& chart) {
  json transitions = json::array();
  for (Index index = 0; index < chart.transition_count(); ++index) {
    const TransitionInfo& info = chart.transition_info(index);
    if (info.is_default) continue;
    transitions.push_back({{"index", index},
                           {"key", transition_key(chart, index)},
                           {"source", info.source},
                           {"targets", info.targets},
                           {"event", info.event},
                           {"cond", info.cond},
                           {"after", info.after},
                           {"repeats", info.repeats},
                           {"cooldown", info.cooldown},
                           {"weight", info.weight},
                           {"place", place_of(locate(chart, info.place))}});
  }
  return transitions;
}

json listeners_of(const Chart& chart, std::string_view event) {
  json keys = json::array();
  for (Index transition = 0; transition < chart.transition_count(); ++transition)
    if (chart.matches(transition, event)) keys.push_back(transition_key(chart, transition));
  return keys;
}

/// Those that a game could send.
json events_of(const Chart& chart) {
  json events = json::array();
  for (Index index = 1; index < chart.event_count(); ++index) {
    const EventInfo& event = chart.event_info(index);
    if (event.name.starts_with("done.state.") || event.name.starts_with("error.")) continue;
    json parameters = json::array();
    for (const Parameter& field : event.parameters)
      parameters.push_back(typed(chart, field.name, field.type));
    events.push_back({{"name", event.name},
                      {"parameters", parameters},
                      {"private", event.kind == Ownership::private_},
                      {"listeners", listeners_of(chart, event.name)}});
  }
  return events;
}

/// Just past the tag, comment or section that begins at `at`.
std::size_t end_of_markup(std::string_view xml, std::size_t at) {
  const auto past = [&](std::string_view end) {
    return std::min(xml.find(end, at), xml.size() - end.size()) + end.size();
  };
  if (xml.substr(at).starts_with("<!--")) return past("-->");
  if (xml.substr(at).starts_with("<![CDATA[")) return past("]]>");
  while ((at = xml.find_first_of("\"'>", at)) < xml.size() && xml[at] != '>')
    at = std::min(xml.find(xml[at], at + 1), xml.size()) + 1;
  return std::min(at, xml.size() - 1) + 1;
}

/// Where an element begins and ends.
struct Extent {
  Extent(const Chart& chart, Place place) {
    const std::string_view xml = chart.sources()[place.source].text;
    const std::size_t first = std::min<std::size_t>(xml.rfind('<', place.offset), place.offset);
    std::size_t at = first;
    for (int depth = 0; at == first || depth > 0;) {
      const std::size_t tag = xml.find('<', at);
      if (tag == std::string_view::npos || tag + 1 == xml.size()) break;
      at = end_of_markup(xml, tag);
      if (xml[tag + 1] == '/')
        --depth;
      else if (xml[tag + 1] != '!' && xml[tag + 1] != '?' && xml[at - 2] != '/')
        ++depth;
    }
    begin = locate(chart, {place.source, static_cast<std::uint32_t>(first)});
    end = locate(chart, {place.source, static_cast<std::uint32_t>(at)});
  }

  bool holds(const Diagnostic& finding) const {
    const auto position = [](const Diagnostic& where) {
      return std::pair(where.line, where.column);
    };
    return finding.file == begin.file && finding.use == begin.use &&
           position(begin) <= position(finding) && position(finding) < position(end);
  }

  Diagnostic begin;
  Diagnostic end;
};

}  // namespace

std::string status_json(const Session& session) {
  json results = json::object();
  for (const auto& [name, value] : session.results())
    results[name + "()"] = json::parse(to_json(value.value()));
  return dumped({{"name", file_name(session.path())},
                 {"simulated", session.is_simulated()},
                 {"generation", session.generation()},
                 {"bytes", session.recording().whole_lines().size()},
                 {"problem", session.problem()},
                 {"results", results}});
}

std::string chart_json(const Chart& chart) {
  json variables = json::array();
  for (Index index = 0; index < chart.variable_count(); ++index)
    variables.push_back(typed(chart, chart.variable_info(index).name,
                              chart.variable_info(index).type, chart.variable_info(index).kind));
  json functions = json::array();
  for (Index index = 0; index < chart.function_count(); ++index)
    if (const FunctionInfo& function = chart.function_info(index); function.result != Type::none)
      functions.push_back(typed(chart, function.name, function.result));
  return dumped({{"states", states_of(chart)},
                 {"transitions", transitions_of(chart)},
                 {"events", events_of(chart)},
                 {"variables", variables},
                 {"functions", functions}});
}

std::string listeners_json(const Recording& recording, std::size_t chart, std::size_t first) {
  json listeners = json::object();
  for (std::size_t i = first; i < recording.records().size(); ++i) {
    const Record& record = recording.records()[i];
    if (record.chart == chart && record.event && !listeners.contains(*record.event))
      listeners[*record.event] = listeners_of(recording.charts()[chart].chart, *record.event);
  }
  return dumped(listeners);
}

std::string findings_json(const Chart& chart, std::span<const Diagnostic> findings) {
  json list = json::array();
  for (const Diagnostic& finding : findings)
    list.push_back({{"severity", severity_name(finding.severity)},
                    {"code", finding.code},
                    {"message", finding.message},
                    {"place", place_of(finding)},
                    {"scenario", finding.scenario}});
  const auto claim = [&](Place place, const char* kind, Index index) {
    const Extent extent(chart, place);
    for (std::size_t i = 0; i < findings.size(); ++i)
      if (extent.holds(findings[i])) list[i][kind] = index;
  };
  // In document order, so that an inner state overrules the one around it.
  for (Index state = 1; state < chart.state_count(); ++state)
    claim(chart.state_info(state).place, "state", state);
  for (Index transition = 0; transition < chart.transition_count(); ++transition)
    if (const TransitionInfo& info = chart.transition_info(transition); !info.is_default)
      claim(info.place, "transition", transition);
  return dumped(list);
}

}  // namespace strata::inspector
