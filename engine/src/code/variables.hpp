// Reads and writes variables, whether they live in the game's object, in the machine or in a
// script.
#pragma once

#include "run/run.hpp"

namespace strata::detail::inline code {

Value load(const Instance& instance, const void* object, Index variable);
/// Assigns to a variable, or to its base if states modify it.
void store(Run& run, Index variable, Value value, Place place);
/// The same two with a handle or an enum as the game, a script or another chart sees it.
Value load_for_game(const Instance& instance, const void* object, Index variable);
void store_from_game(Run& run, Index variable, Value value, Place place);
void assign(Run& run, const Expr& location, Value value);
/// The value without its modifiers. A direct write counts, even before it is adopted.
Value load_base(const Instance& instance, const void* object, Index variable);
/// Writes a fitting value to the machine's own memory, and does nothing else.
void put(Instance& instance, const VariableSlot& slot, Value value);
/// Whether the game has written a member that states modify, and making that the member's base.
bool has_direct_writes(const Instance& instance, const void* object);
void adopt_direct_writes(Run& run);
/// While a chart starts, `Run::message` holds its start values.
void initialize(Run& run, Index index);

}  // namespace strata::detail::inline code
