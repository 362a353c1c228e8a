// What counts as the state of a machine, whichever way it is kept.
#pragma once

#include <string>
#include <vector>

#include "crowd/crowd_data.hpp"
#include "strata/detail/crowd_core.hpp"

namespace strata::detail::inline snapshot {

inline bool has_configuration(MachineStatus status) {
  return status == MachineStatus::running || status == MachineStatus::finished;
}

/// Why the state cannot be read or replaced now; null if it can.
inline const char* why_unavailable(const MachineCore& core) {
  if (core.instance.run != nullptr) return "it was called from a callback of the same machine";
  return has_storage(core.instance) ? nullptr : "the machine was moved from";
}
inline const char* why_unavailable(const CrowdCore& core) {
  return core.data().in_callback() ? "it was called from a callback of the same crowd" : nullptr;
}

/// Whether a part that the engine converts to an integer holds a number in range.
inline bool is_sound(const Part& part) {
  const double number = part.value.number();
  if (part.tag == PartKind::invocation) return number >= 0 && number <= double{largest_serial};
  if (part.tag == PartKind::source || part.tag == PartKind::offset)
    return number >= 0 && number < 0x1p32;
  return part.tag <= PartKind::recipient;
}

/// Whether a message of sound parts names no place, or one in the chart's own files.
inline bool has_own_place(const ChartData& chart, const PackedEvent& message) {
  return place_of(message).source < chart.sources->sources().size();
}

/// The end of a sentence about the variables of a script that `export_data` refused.
std::string why_unsaveable(const std::vector<std::string>& names);

/// Logs why a call was refused, and returns 0.
std::size_t refuse_call(const ProgramData& program, std::string_view call, std::string_view code,
                        std::string_view why);

}  // namespace strata::detail::inline snapshot
