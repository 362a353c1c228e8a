// What counts as the state of a machine, whichever way it is kept.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "crowd/crowd_data.hpp"
#include "runtime/run.hpp"

namespace strata::detail {

/// Serials travel in events as numbers.
inline constexpr std::uint64_t largest_serial = (std::uint64_t{1} << 53) - 1;

inline bool has_configuration(Status status) {
  return status == Status::running || status == Status::finished;
}

inline bool has_kept_event(const Instance& instance) {
  return instance.program->chart->keeps_event && instance.extras->current.event != no_index;
}

inline std::size_t count_buffered(const Instance& instance) {
  const auto& buffered = instance.extras->buffered;
  return static_cast<std::size_t>(
      std::count_if(buffered.begin(), buffered.end(),
                    [&](const Delayed& one) { return one.due > instance.now; }));
}

/// Whether Extras hold any of the state besides the configuration.
inline bool has_growing_state(const Instance& instance) {
  const Extras* const extras = instance.extras;
  return extras != nullptr &&
         (!extras->external.empty() || !extras->timers.pending().empty() ||
          count_buffered(instance) > 0 || !extras->strings.empty() || !extras->children.empty() ||
          extras->serial != 0 || extras->script != nullptr || has_kept_event(instance));
}

/// Why the state cannot be read or replaced now; null if it can.
inline const char* obstacle(const Core& core) {
  if (core.instance.run != nullptr) return "it was called from a callback of the same machine";
  return has_storage(core.instance) ? nullptr : "the machine was moved from";
}
inline const char* obstacle(const CrowdCore& core) {
  return core.data->in_callback() ? "it was called from a callback of the same crowd" : nullptr;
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
