// The state of a machine by names, free of its chart. Save files and hot reload both go through it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "events/packed_event.hpp"
#include "program/script.hpp"
#include "run/fields.hpp"
#include "strata/detail/instance.hpp"
#include "strata/view.hpp"

namespace strata::detail::inline migrate {

struct NamedVariable {
  Literal held;
  // Only in a reload.
  bool in_place = false;           // a bound member holds it, and need not be written
  std::optional<bool> is_initial;  // whether that is its initial value; nothing if none can tell
};

struct NamedActiveState {
  std::string name;
  Duration elapsed;
  bool leaf = false;
  bool final = false;
  std::optional<std::string> behaviour;  // only in a reload
};

/// What the history states of one state recorded: a child, or if deep every active descendant.
struct NamedHistory {
  std::string state;
  bool deep = false;
  std::vector<std::string> states;
};

/// A transition has no name, so it is described as it was written.
struct NamedAlarm {
  std::string state;
  bool cooldown = false;
  bool every = false;
  std::string event;
  std::string target;
  std::string cond;
  std::string length;
  Duration remaining;
  Duration total;
};

/// What a history with game:timers="resume" holds beside its record.
struct NamedPause {
  std::string history;
  std::vector<NamedActiveState> states;
  std::vector<NamedAlarm> alarms;
};

struct NamedPart {
  PartKind tag = PartKind::field;
  std::string name;
  Literal value;
};

struct NamedEvent {
  std::string name;
  Origin origin = Origin::game;
  std::vector<NamedPart> parts;
  Duration remaining;  // of a delayed or a buffered one
  Duration total;
};

struct NamedBehaviour {
  std::string state;
  std::string name;
  std::string bytes;
};

struct NamedState;

/// An <invoke> of an active state.
struct NamedInvocation : InvocationFields<std::string> {
  std::string state;
  std::string element;                    // see `invokes_by_name`
  std::optional<std::string> parameters;  // as written; only in a reload
  std::vector<NamedState> chart;          // one, unless it is a service of the game
};

struct NamedState {
  std::uint64_t structure = 0;  // `ProgramData::structure`
  MachineStatus status = MachineStatus::unstarted;
  std::vector<NamedActiveState> states;  // the active ones, in document order
  std::vector<NamedHistory> history;
  /// A modified variable has its base here. The compiler's own are here while they matter.
  std::map<std::string, NamedVariable> variables;
  /// As written: the operands of game:modify, and in a reload the initial values too.
  std::map<std::string, std::string> expressions;
  std::optional<std::vector<ScriptDatum>> script;
  std::optional<std::uint64_t> random;
  MachineFields fields;
  std::vector<NamedAlarm> alarms;
  std::vector<NamedPause> pauses;
  std::vector<NamedEvent> raised;  // only in a reload, by the states that it exited
  std::vector<NamedEvent> queued;
  std::vector<NamedEvent> delayed;
  std::vector<NamedEvent> buffered;
  std::optional<NamedEvent> last_event;
  std::vector<NamedBehaviour> behaviours;
  std::vector<NamedInvocation> invokes;  // those that started come first, in that order
};

struct NamedMember {
  std::uint32_t index = 0;
  NamedState machine;
  // Only if they are not the crowd's.
  std::optional<Duration> time;
  std::optional<Literal> time_scale;
};

struct NamedCrowd {
  std::vector<std::uint32_t> generations;  // of every slot that has been used
  std::vector<NamedMember> members;        // ascending
  std::uint64_t seed = 0;
};

enum class Purpose : std::uint8_t { save, reload };

}  // namespace strata::detail::inline migrate
