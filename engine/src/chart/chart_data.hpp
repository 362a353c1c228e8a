// The immutable tables of a chart: what the compiler writes and the runtime reads.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "chart/action.hpp"
#include "chart/name_table.hpp"
#include "chart/source_set.hpp"
#include "chart/types.hpp"

namespace strata::detail::inline chart {

/// States that can never be active together share a lane, so a configuration is one state per
/// lane. Lanes are in document order, and the descendants of a state fill (lane, end_lane).
struct Lanes {
  Index lane = 0;
  Index end_lane = 0;
  // Where, after the lanes of a configuration, this state's history is recorded.
  Index shallow_record = no_index;  // one entry: the child that was active
  Index deep_record = no_index;     // a copy of (lane, end_lane)
};

struct State : Lanes, StateInfo {
  std::vector<ActionList> on_entry;  // lowered first: late data, then `modify`, then alarms
  std::vector<ActionList> on_exit;   // lowered last: alarms and the undoing of `modify`
  Index modifier_list = no_index;    // the list in `on_entry` that applies its game:modify elements
  std::vector<Index> invokes;
  std::vector<Index> alarms;  // of its transitions
  std::unique_ptr<Data> done_data;
};

struct Transition : TransitionInfo {
  /// The descriptors, without ".*"; event 0 for "*". Empty for an eventless transition.
  std::vector<Index> events;
  /// Absent, or the conjunction of `reached` for game:after or game:every, `reached` for
  /// game:cooldown, cond, and `weigh`.
  Expr guard;
  ActionList actions;  // arming the cooldown comes first
};

struct EventEntry : EventInfo {
  Index prefix = no_index;   // the longest shorter name that matches this one, or else event 0
  std::vector<Index> lanes;  // ascending: those of the states that have it as a descriptor
};

/// Variables from `ChartData::declared_variables` on are the compiler's own. Their names contain
/// '#', and depend only on the names and order of the elements that they serve.
struct Variable : VariableInfo {
  Expr initial_value;
  double preset = 0;         // what one of the compiler's own holds before any action runs
  Index base = no_index;     // of a modified variable: where assignments to it go
  Expr formula;              // of a modified variable: its value
  Index part_of = no_index;  // the modified variable whose formula reads this one
  Index ready = no_index;  // under late binding: the flag that is set once this one is initialised
};

/// A deadline that a guard reads. The clock stops at those that hold back an eventless transition
/// or a buffered event.
struct Alarm {
  Index transition = 0;
  bool is_cooldown = false;  // otherwise game:after or game:every
  Index position = 0;        // among those of its state that are no cooldown
};

struct Invariant : InvariantInfo {
  Expr holds;
};

struct CustomElement {
  std::string xml_namespace;
  std::string name;
  std::vector<std::pair<std::string, std::string>> attributes;
  std::string text;
  Place place;
};

struct Invoke {
  Index state = 0;
  Expr type;
  Expr source;
  /// The chart that is inline or that `src` names, when `type` is not known to be the game's own.
  const ChartData* chart = nullptr;
  std::string id;
  Expr id_location;
  bool autoforward = false;
  Data data;               // without `content` when `chart` is set
  std::string parameters;  // `namelist` and each <param>, as written
  /// For an empty <finalize>, the assignments that it stands for, one list each.
  std::vector<ActionList> finalize;
  bool finalize_is_implied = false;  // then an absent field is not assigned, in `game`
  Place place;
};

/// A warning code that `game:ignore` silences on the element whose start tag is [begin, end).
struct Silence {
  Place begin;
  std::uint32_t end = 0;
  std::string code;
};

/// Loads the chart of an <invoke> that is only known when it runs: from a reference that the
/// resolver is asked for, or else from XML text.
using ChildLoader = std::function<Result<Chart>(std::string_view reference, std::string_view text)>;

/// A Chart's pointer owns every ChartData that was loaded with it, and their SourceSet.
struct ChartData {
  std::string name;
  DataModel model = DataModel::game;
  std::string model_name;      // as written, or else
  std::string usual_model;     // as `LoadOptions::datamodel`
  bool is_inline = false;      // it stands in the <content> of an <invoke>
  bool is_outline = false;     // it has errors, and only its states and transitions are sound
  bool declares_game = false;  // the namespace, which makes linking stricter
  Place place;                 // of <scxml>
  const SourceSet* sources = nullptr;

  std::vector<State> states;
  std::vector<Transition> transitions;
  std::vector<EventEntry> events;  // every name in a descriptor, a declaration, <raise> or <send>
  std::vector<Variable> variables;
  Index declared_variables = 0;
  std::vector<FunctionInfo> functions;
  std::vector<EnumInfo> enums;
  std::vector<Invariant> invariants;
  std::vector<Alarm> alarms;
  std::vector<Invoke> invokes;
  std::vector<CustomElement> custom_elements;
  std::vector<Silence> silences;
  std::vector<ActionList> setup;  // before the first entry: each Initialize, then top-level scripts
  Index script_count = 0;
  ChildLoader load_child;

  NameTable state_names;
  NameTable event_names;
  NameTable variable_names;  // the declared ones

  // Set by `derive_tables`, as are Lanes, `EventEntry::prefix` and `EventEntry::lanes`.
  Index lane_count = 0;
  Index configuration_size = 0;  // the lanes and the history records
  std::vector<Index> eventless_lanes;
  bool declares_events = false;
  bool buffers_events = false;
  bool keeps_event = false;  // `_event` may be read in a later call than the one that brought it
  bool uses_random = false;  // it needs a generator, if only for what a script or a child may do
  bool uses_time = false;

  /// Whether `state` is a proper descendant of `ancestor`.
  bool contains(Index ancestor, Index state) const {
    return ancestor < state && state < states[ancestor].end;
  }

  /// Whether an alarm holds back an eventless transition.
  bool stops_clock(Index alarm) const {
    return transitions[alarms[alarm].transition].events.empty();
  }
  /// Whether an alarm is a game:every, which starts again when its guard finds it reached.
  bool repeats(Index alarm) const {
    return !alarms[alarm].is_cooldown && transitions[alarms[alarm].transition].repeats;
  }

  /// The event of this name, or else its longest prefix that the chart has, or else event 0.
  Index closest_event(std::string_view event_name) const;
  /// Whether a transition has a descriptor for `event`; no_index stands for no event.
  bool matches(const Transition& transition, Index event) const;
  /// Whether the game may send an event without a payload, with nothing more to check.
  bool is_sendable(Index event) const {
    return event != 0 && (events[event].declared || !declares_events) &&
           events[event].kind == Ownership::open;
  }
  /// Whether it declares its events, and this is not among them.
  bool lacks(std::string_view event) const {
    const Index index = event_names.find(event);
    return declares_events && (index == no_index || !events[index].declared);
  }
  /// Null unless the type is one of its enums.
  const EnumInfo* enum_of(Type type) const {
    return type > Type::enumeration ? &enums[enum_position(type)] : nullptr;
  }
  /// As `a_type`, with the name of an enum.
  std::string a_type(Type type) const;
  /// As `Chart::accepts`.
  bool accepts(Type type, Value value) const;
  /// As `Chart::check_event`, for a name that the chart has. It lets any number pass for an enum.
  std::optional<std::string> check_event(Index event, Payload payload) const;
  /// The same for a name that no game:event declares.
  std::optional<std::string> check_undeclared(std::string_view event) const;
  /// Whether the designer silenced this warning at this place.
  bool silenced(Place where, std::string_view code) const;
};

/// Whether a value of one chart's type may be stored where another chart declares `to`.
bool fits_across(const ChartData& giver, Type from, const ChartData& taker, Type to);
/// Why a variable of `inner` cannot be shared with `outer`, which invokes it; empty if it can.
std::string why_unshared(const ChartData& inner, const Variable& variable, const ChartData& outer);

/// Whether `type` names SCXML's own invoke type, or its own event I/O processor. Empty does.
bool is_scxml_invoke_type(std::string_view type);
bool is_scxml_send_type(std::string_view type);

}  // namespace strata::detail::inline chart
