// Runs executable content: what stands in <onentry>, <onexit>, <transition> and <finalize>.
#pragma once

#include "run/run.hpp"

namespace strata::detail::inline machine {

/// Runs one list, and raises its error if it has one. The second is for the chart's own lists.
void run_actions(Run& run, const Instruction& code);
void run_actions(Run& run, const ActionList& actions);
/// The first as a HookCall, whose closure is the code.
Response call_actions(void* code, void* object, Context& context, float dt);
/// Adds `namelist`, <param> and <content> to a message.
void add_data(Run& run, const Data& data, PackedEvent& message);
/// The same for <donedata>, where a failure is raised and the event is sent all the same.
void add_done_data(Run& run, const Data& data, PackedEvent& message);
/// Hands a message's payload to a handler of the game.
void call_handler(Run& run, const Handler& handler, Request request, const PackedEvent& message);

}  // namespace strata::detail::inline machine
