// The keys of a save file, in one description that both writes and reads. `io.need` names a key
// that must be there; one that `io` itself is called with is left out when it has its default.
#pragma once

#include <array>
#include <string_view>

#include "save/document.hpp"

namespace strata::detail::inline save {

/// Written as hexadecimal digits, since JSON's numbers and strings cannot hold every value.
template <class T>
struct Hex {
  T& value;
};
template <class T>
Hex(T&) -> Hex<T>;

constexpr auto names_of(MachineStatus /*kind*/) {
  return std::to_array<std::string_view>({"unstarted", "running", "finished", "stopped"});
}
constexpr auto names_of(Origin /*kind*/) {
  return std::to_array<std::string_view>({"platform", "internal", "chart", "game"});
}
constexpr auto names_of(PartKind /*kind*/) {
  return std::to_array<std::string_view>({"field", "content", "name", "sendid", "origin",
                                          "invokeid", "invocation", "target", "type", "error",
                                          "file", "offset", "to"});
}
static_assert(names_of(PartKind{}).size() == static_cast<std::size_t>(PartKind::recipient) + 1);

template <class Record>
void describe_fields(auto& io, Record& record) {
  Record::for_each([&](const char* key, auto& field) { io(key, field); }, record);
}

void describe(auto& io, NamedActiveState& state) {
  io.need("name", state.name);
  io("elapsed", state.elapsed);
  io("leaf", state.leaf);
  io("final", state.final);
}

void describe(auto& io, NamedHistory& history) {
  io.need("state", history.state);
  io("deep", history.deep);
  io.need("states", history.states);
}

void describe(auto& io, NamedAlarm& alarm) {
  io.need("state", alarm.state);
  io("cooldown", alarm.cooldown);
  io("every", alarm.every);
  io("event", alarm.event);
  io("target", alarm.target);
  io("cond", alarm.cond);
  io("length", alarm.length);
  io.need("remaining", alarm.remaining);
  io.need("total", alarm.total);
}

void describe(auto& io, NamedPause& pause) {
  io.need("history", pause.history);
  io("states", pause.states);
  io("timers", pause.alarms);
}

void describe(auto& io, NamedPart& part) {
  io.need("part", part.tag);
  io("name", part.name);
  io.need("value", part.value);
}

void describe(auto& io, NamedEvent& event) {
  io.need("name", event.name);
  io.need("origin", event.origin);
  io("parts", event.parts);
  io("remaining", event.remaining);
  io("total", event.total);
}

void describe(auto& io, NamedBehaviour& behaviour) {
  Hex bytes{behaviour.bytes};
  io.need("state", behaviour.state);
  io.need("name", behaviour.name);
  io.need("bytes", bytes);
}

void describe(auto& io, ScriptDatum& datum) {
  io.need("name", datum.name);
  io("json", datum.json);
}

void describe(auto& io, NamedInvocation& invoke) {
  io.need("state", invoke.state);
  io.need("element", invoke.element);
  describe_fields(io, invoke);
  io("chart", invoke.chart);
}

void describe(auto& io, NamedState& named) {
  Hex structure{named.structure};
  Hex random{named.random};
  io.need("structure", structure);
  io.need("status", named.status);
  io("active", named.states);
  io("history", named.history);
  io("variables", named.variables);
  io("operands", named.expressions);
  io("script", named.script);
  io("random", random);
  describe_fields(io, named.fields);
  io("timers", named.alarms);
  io("paused", named.pauses);
  io("queued", named.queued);
  io("delayed", named.delayed);
  io("buffered", named.buffered);
  io("event", named.last_event);
  io("behaviours", named.behaviours);
  io("invokes", named.invokes);
}

void describe(auto& io, NamedMember& member) {
  io.need("index", member.index);
  io.need("machine", member.machine);
  io("time", member.time);
  io("time_scale", member.time_scale);
}

void describe(auto& io, NamedCrowd& crowd) {
  Hex seed{crowd.seed};
  io("seed", seed);
  io.need("generations", crowd.generations);
  io.need("members", crowd.members);
}

void describe(auto& io, SaveDocument& document) {
  io("chart", document.chart);
  io.need("states", document.states);
  io.need("time", document.time);
  io("machine", document.machine);
  io("crowd", document.crowd);
  io("message", document.message);
}

}  // namespace strata::detail::inline save
