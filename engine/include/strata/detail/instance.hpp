// The state of one running chart. Not for games to use.
#pragma once

#include <atomic>
#include <cstdint>

namespace strata::detail::inline program {
struct ProgramData;
}
namespace strata::detail::inline plan {
struct Node;
}
namespace strata::detail::inline run {
struct Extras;
class Run;
}  // namespace strata::detail::inline run

namespace strata::detail {

/// The start of a Node. Most events do nothing in most configurations, and this says so inline.
struct EventFilter {
  static constexpr std::uint32_t bits = 64;
  /// Takes an event's index, or the bits of its id.
  static constexpr std::uint64_t bit_for(std::uint64_t event) {
    return std::uint64_t{1} << event % bits;
  }

  bool ignores(std::uint64_t event) const {
    return (ignored.load(std::memory_order_relaxed) & bit_for(event)) != 0;
  }

  /// A bit is set once its event has been seen to do nothing, unless another event shares it.
  mutable std::atomic<std::uint64_t> ignored = 0;
  const std::uint64_t* ids = nullptr;  // `ProgramData::plain_events`
  std::uint32_t count = 0;             // of those; 0 unless the machine is running
};

/// Owns nothing: a MachineCore owns what its Instance points to, and a crowd lends its members'
/// columns.
struct Instance {
  const Node* node = nullptr;  // the configuration, the history and the status
  Run* run = nullptr;          // the call in progress, if any
  const ProgramData* program = nullptr;
  std::int64_t now = 0;            // nanoseconds
  std::uint64_t* block = nullptr;  // all state of fixed size; null in a machine that was moved from
  Extras* extras = nullptr;        // all state that grows; null until some is needed
  /// No timer of it or its children is due before this. A hint, and not part of the state.
  std::int64_t wake = INT64_MAX;
};

}  // namespace strata::detail
