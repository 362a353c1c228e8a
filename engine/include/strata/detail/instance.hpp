// The state of one running chart. Not for games to use.
#pragma once

#include <atomic>
#include <cstdint>

namespace strata::detail {

struct Extras;
struct Node;
struct ProgramData;
class Run;

/// The start of a Node. Most events do nothing in most configurations, and this says so inline.
struct IgnoredEvents {
  static constexpr std::uint32_t most = 64;

  mutable std::atomic<std::uint64_t> bits = 0;  // by index; each is set once it has been seen to
  const std::uint64_t* ids = nullptr;           // `EventId::bits` by index
};

/// Owns nothing: a Core owns what its Instance points to, and a crowd lends its members' columns.
struct Instance {
  const Node* node = nullptr;  // the configuration, the history and the status
  Run* run = nullptr;          // the call in progress, if any
  const ProgramData* program = nullptr;
  std::int64_t now = 0;            // nanoseconds
  std::uint64_t* block = nullptr;  // all state of fixed size; null when the chart needs none
  Extras* extras = nullptr;        // all state that grows; null until some is needed
};

}  // namespace strata::detail
