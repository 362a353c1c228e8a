// Ending a machine, either at rest or from inside one of its own callbacks.
#pragma once

#include "run/run.hpp"

namespace strata::detail::inline machine {

/// Exits what is still active, even in the middle of a microstep, and halts the run.
/// `final_state` is the top-level one that a chart has finished in.
void exit_all(Run& run, const Node& end, Index final_state = no_index);
/// After a runaway: empties the queues of this machine and its children, and cancels the
/// children if they hold too much.
void discard_work(Run& run);

}  // namespace strata::detail::inline machine
