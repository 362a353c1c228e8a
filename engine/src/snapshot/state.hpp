// What counts as the state of a machine, whichever way it is kept.
#pragma once

#include <string>
#include <vector>

#include "crowd/crowd_data.hpp"
#include "runtime/run.hpp"

namespace strata::detail {

/// Serials travel in events as numbers.
inline constexpr std::uint64_t largest_serial = (std::uint64_t{1} << 53) - 1;

inline bool has_configuration(MachineStatus status) {
  return status == MachineStatus::running || status == MachineStatus::finished;
}

/// Why the state cannot be read or replaced now; null if it can.
inline const char* obstacle(const Core& core) {
  if (core.instance.run != nullptr) return "it was called from a callback of the same machine";
  return has_storage(core.instance) ? nullptr : "the machine was moved from";
}
inline const char* obstacle(const CrowdCore& core) {
  return core.data().in_callback() ? "it was called from a callback of the same crowd" : nullptr;
}

/// Whether the runtime may convert the number of a part, as it does for these tags.
inline bool is_sound(const Part& part) {
  const double number = part.value.number();
  if (part.tag == Tag::invocation) return number >= 0 && number <= double{largest_serial};
  if (part.tag == Tag::source || part.tag == Tag::offset) return number >= 0 && number < 0x1p32;
  return part.tag <= Tag::offset;
}

/// Whether a message of sound parts names no place, or one in the chart's own files.
inline bool has_own_place(const ChartData& chart, const Message& message) {
  return place_of(message).source < chart.sources->sources().size();
}

/// The end of a sentence about the variables of a script that `export_data` refused.
std::string why_unsaveable(const std::vector<std::string>& names);

}  // namespace strata::detail
