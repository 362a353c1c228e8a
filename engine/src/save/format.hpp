// The keys of a save file, in one description that both writes and reads. `io.need` names a key
// that must be there; one that `io` itself is called with is left out when it has its default.
#pragma once

#include <array>
#include <string_view>

#include "save/document.hpp"

namespace strata::detail {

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
constexpr auto names_of(Tag /*kind*/) {
  return std::to_array<std::string_view>({"field", "content", "name", "sendid", "origin",
                                          "invokeid", "invocation", "target", "type", "error",
                                          "file", "offset"});
}
static_assert(names_of(Tag{}).size() == static_cast<std::size_t>(Tag::offset) + 1);

void describe(auto& io, StateImage& state) {
  io.need("name", state.name);
  io("elapsed", state.elapsed);
  io("leaf", state.leaf);
  io("final", state.final);
}

void describe(auto& io, HistoryImage& history) {
  io.need("state", history.state);
  io("deep", history.deep);
  io.need("states", history.states);
}

void describe(auto& io, AlarmImage& alarm) {
  io.need("state", alarm.state);
  io("cooldown", alarm.cooldown);
  io("event", alarm.event);
  io("target", alarm.target);
  io("cond", alarm.cond);
  io("length", alarm.length);
  io.need("remaining", alarm.remaining);
  io.need("total", alarm.total);
}

void describe(auto& io, PartImage& part) {
  io.need("part", part.tag);
  io("name", part.name);
  io.need("value", part.value);
}

void describe(auto& io, EventImage& event) {
  io.need("name", event.name);
  io.need("origin", event.origin);
  io("parts", event.parts);
  io("remaining", event.remaining);
  io("total", event.total);
}

void describe(auto& io, BehaviourImage& behaviour) {
  Hex bytes{behaviour.bytes};
  io.need("state", behaviour.state);
  io.need("name", behaviour.name);
  io.need("bytes", bytes);
}

void describe(auto& io, DatumImage& datum) {
  io.need("name", datum.name);
  io("json", datum.json);
}

void describe(auto& io, InvokeImage& invoke) {
  io.need("state", invoke.state);
  io.need("element", invoke.element);
  io("serial", invoke.serial);
  io("ended", invoke.ended);
  io("id", invoke.id);
  io("type", invoke.type);
  io("source", invoke.source);
  io("chart", invoke.chart);
}

void describe(auto& io, Image& image) {
  Hex structure{image.structure};
  Hex random{image.random};
  io.need("structure", structure);
  io.need("status", image.status);
  io("active", image.states);
  io("history", image.history);
  io("variables", image.variables);
  io("operands", image.expressions);
  io("script", image.script);
  io("random", random);
  io("serial", image.serial);
  io("timers", image.alarms);
  io("queued", image.queued);
  io("delayed", image.delayed);
  io("buffered", image.buffered);
  io("event", image.last_event);
  io("behaviours", image.behaviours);
  io("invokes", image.invokes);
}

void describe(auto& io, MemberImage& member) {
  io.need("index", member.index);
  io.need("machine", member.machine);
}

void describe(auto& io, CrowdImage& crowd) {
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
}

}  // namespace strata::detail
