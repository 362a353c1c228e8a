// Builds a machine from a NamedState. The new machine is built aside, runs no user code and may
// fail. What needs user code is returned as PendingWork, to be done once it has replaced the old
// one.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "migrate/named_state.hpp"
#include "migrate/notes.hpp"
#include "run/extras.hpp"

namespace strata::detail::inline migrate {

/// What is left to do for one session.
struct PendingWork {
  Child* child = nullptr;                         // null for the root
  std::vector<std::pair<Index, Literal>> stores;  // to variables that are bound or modified
  std::vector<ActionList>
      actions;  // initial values, operands and alarms that are new or were edited
  std::vector<Index> configuration;  // empty unless states are to be entered
  std::vector<Entry> entries;
  std::vector<Index> invokes;  // new ones, of states that stay
  bool lost_states = false;
  std::vector<PendingWork> children;
};

/// Fills `core`, a new machine whose clock has been set.
PendingWork rebuild(const NamedState& named, MachineCore& core, Purpose purpose,
                    TransferNotes& notes);

/// The program of a saved invocation in an edited chart; null for a service. Fails if that chart
/// does not load.
Result<std::shared_ptr<const ProgramData>> program_for(const NamedInvocation& named,
                                                       const ProgramData& parent, Index invoke);

}  // namespace strata::detail::inline migrate
