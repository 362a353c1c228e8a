// Hot reload: moving running machines onto an edited chart.
#pragma once

#include <memory>
#include <span>
#include <type_traits>

#include "strata/crowd.hpp"
#include "strata/machine.hpp"

namespace strata {

namespace detail::inline migrate {

Result<AnyProgram> relink(const ProgramData& program, const Result<Chart>& chart);
Result<AnyProgram> reload(MachineCore& core, void* object, const Result<AnyProgram>& program);
Result<AnyProgram> reload(CrowdCore& core, Objects objects, const Result<AnyProgram>& program);
const ProgramData& program_of(const CrowdCore& core);

template <class T>
Result<Program<T>> typed(const Result<AnyProgram>& program) {
  if (!program) return program.diagnostics();
  return {Program<T>(detail::shared_data_of(*program)), program.diagnostics()};
}

}  // namespace detail::inline migrate

/// Links a chart, or what `load_file` returned, with the bindings and options of `program`. A
/// binding that the chart no longer uses is only a warning.
template <class T>
Result<Program<T>> relink(const Program<T>& program, const Result<Chart>& chart) {
  return detail::typed<T>(detail::relink(*detail::shared_data_of(program), chart));
}

/// Moves a machine onto a program, matching states, variables and timers by name. States that are
/// gone are exited and new ones entered; the others stay active. Returns the program, with a
/// warning for each thing that could not be kept. Refused inside the machine's own callbacks.
template <class T>
Result<Program<T>> reload(Machine<T>& machine, T& object, const Program<T>& program) {
  return detail::typed<T>(
      detail::reload(detail::core_of(machine), std::addressof(object), program));
}

/// Relinks with the machine's own bindings, then reloads. If the chart failed to load or fails to
/// link, nothing changes. Other machines can be reloaded onto the program that is returned.
template <class T>
Result<Program<T>> reload(Machine<T>& machine, T& object, const Result<Chart>& chart) {
  return detail::typed<T>(detail::reload(detail::core_of(machine), std::addressof(object),
                                         detail::relink(*detail::core_of(machine).owner, chart)));
}

/// The same for every member of a crowd. Handles stay valid.
template <class T>
Result<Program<T>> reload(Crowd<T>& crowd, std::type_identity_t<ObjectSpan<T>> objects,
                          const Program<T>& program) {
  return detail::typed<T>(detail::reload(detail::core_of(crowd), detail::erased(objects), program));
}

template <class T>
Result<Program<T>> reload(Crowd<T>& crowd, std::type_identity_t<ObjectSpan<T>> objects,
                          const Result<Chart>& chart) {
  return detail::typed<T>(
      detail::reload(detail::core_of(crowd), detail::erased(objects),
                     detail::relink(detail::program_of(detail::core_of(crowd)), chart)));
}

}  // namespace strata
