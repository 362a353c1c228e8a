// The steps that order the others, and those that act on the machine: its alarms, its hooks, and
// the actions that are not compiled.
#pragma once

#include "program/instruction.hpp"

namespace strata::detail::inline steps {

/// Goes `jumps[1]` on.
extern const Step jump_step;
/// These two count `target` units of work. A pause returns to the caller, which goes on after it,
/// so the stack stays shallow in a build that turns no call into a jump.
extern const Step pause_step;
extern const Step finish_step;
/// Makes room for `target` registers.
extern const Step grow_step;
/// Lets go of those and of all text, and keeps `left` in register 0.
extern const Step release_step;

/// Branches on whether the deadline at `left` has been reached.
extern const Step reached_step;
/// The same for a game:every, which it also starts again if so.
extern const Step tick_step;
/// Branches on whether the weight `left` is above 0, and if so enters it in the run's lottery.
extern const Step weigh_step;
/// Fails unless the target register holds a number, which the script `expr` gave as a weight.
extern const Step check_weight_step;
/// Answers whether the next of those that entered has won.
extern const Step draw_step;
/// Answers whether the `handle` hooks of the LinkedState `subject` take the event.
extern const Step handle_step;

/// Assigns the value in the target register to the location `expr`, of any kind.
extern const Step assign_step;
/// Has the machine perform the Action `subject`.
extern const Step perform_step;

/// These are for the Action `subject`, whose alarm is at `left`. The first sets it to the action's
/// duration. `await` sets it never to come due, and `arm_for` to the seconds in the target
/// register.
Step arm_step(bool stops_clock);
extern const Step await_step;
Step arm_for_step(bool stops_clock);
extern const Step disarm_step;

}  // namespace strata::detail::inline steps
