// The parts of a load or a reload that run the game's code: exits before the machine is rebuilt,
// and entries afterwards. Machines and crowds share them.
#pragma once

#include <memory>

#include "migrate/capture.hpp"
#include "migrate/rebuild.hpp"
#include "run/run.hpp"

namespace strata::detail::inline migrate {

/// Exits the states and cancels the invocations that `next` has no place for, on the old program.
/// Returns whether there were any. The configuration may be left incomplete.
bool exit_removed(Run& run, const NamedState& named, const ProgramData& next);
/// Captures the state again after `exit_removed`, whose hooks may have changed any data.
void recapture(NamedState& named, StateCapture& capture, const Instance& instance,
               const void* object);
/// Writes the variables, tells the observers, and enters the states that are missing.
void do_pending_work(Run& run, const PendingWork& pending, TransferNotes& notes);
/// Passes the observers of a machine to the one that replaces it.
void pass_observers(const Instance& from, Instance& to);
/// Whether a reload would fail for lack of memory for scripts. It exits nothing.
bool would_fail(const Instance& instance, const void* object,
                const std::shared_ptr<const ProgramData>& next, TransferNotes& notes);
/// The result of a reload onto `program`.
Result<AnyProgram> report_reload(const Result<AnyProgram>& program, const StateCapture& capture,
                                 TransferNotes& notes);

}  // namespace strata::detail::inline migrate
