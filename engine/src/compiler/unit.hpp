// The passes that turn one <scxml> element into its tables, and what they share.
#pragma once

#include <string>
#include <vector>

#include "compiler/code.hpp"
#include "compiler/files.hpp"

namespace strata::detail {

class Loader;

/// An element and the state that holds it.
struct Member {
  const Element* element = nullptr;
  Index state = 0;
};

/// The elements that the passes work through, each kind in document order.
struct Outline {
  std::vector<const Element*> states;       // as `ChartData::states`
  std::vector<const Element*> transitions;  // as `ChartData::transitions`; null for a made-up one
  std::vector<Member> declarations;         // whatever stands in a <datamodel>
  std::vector<Member> modifiers;
  std::size_t transition_count = 0;  // the made-up ones too, so that their table never moves
};

// The first passes lay out the structure, and compile no expression.

Outline add_states(const Element& scxml, ChartData& chart, Report& report);
void declare_events_and_functions(const Outline& outline, ChartData& chart, Report& report);
void add_transitions(Outline& outline, ChartData& chart, Report& report);

/// The event of this name, which is added if it is new.
Index intern_event(Word name, ChartData& chart, Report& report);
/// Whether this can be the name of an event that is declared, raised or sent.
bool check_event_name(Word name, Report& report);
/// The name in an event descriptor; empty for one that matches every event.
Word descriptor_name(Word descriptor);
/// Reports that `what`, which stands at `first`, has this name already.
void report_duplicate(Word name, std::string_view what, Place first, const ChartData& chart,
                      Report& report);

/// A chart whose structure is laid out, for the passes that compile its expressions and actions.
struct Unit {
  Loader& loader;
  Files& files;
  Report& report;
  ChartData& chart;
  const Outline& outline;
  Vocabulary& vocabulary;
  Code code;
};

// In this order, which is that of the blocks that each adds to `State::on_entry`.

void add_variables(Unit& unit, bool late_binding);
void add_modifiers(Unit& unit);
void compile_transitions(Unit& unit);
void compile_states(Unit& unit);

/// Adds one of the compiler's own variables, and returns an expression that reads it.
Expr add_hidden_variable(ChartData& chart, std::string name, Type type, Place place);
/// The variable that a game:modify changes, if it needs to be a float for that.
Index needs_float(Unit& unit, const Element& modify, Report& report);

/// Appends the executable content of an element.
void compile_actions(Unit& unit, const Element& parent, const Scope& scope, ActionList& block);
Send compile_send(Unit& unit, const Element& element, const Scope& scope);
Invoke compile_invoke(Unit& unit, const Element& element, Index state);
/// The `namelist`, <param> and <content> of an element, as the payload of `event` if that is known.
Data compile_data(Unit& unit, const Element& element, const Scope& scope,
                  std::string_view event = {});
/// The attribute `key` as a constant, or else its twin `keyexpr`. Absent when there is neither.
Expr compile_text(Unit& unit, const Element& element, std::string_view key, const Scope& scope);
void compile_script(Unit& unit, const Element& element, const Scope& scope, ActionList& block);

/// For drawings: the executable content of an element, and what a state does, a line each.
std::string summarise_actions(const Element& parent);
std::vector<std::string> summarise_state(const Element& state);

}  // namespace strata::detail
