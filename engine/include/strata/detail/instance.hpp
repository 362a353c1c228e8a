// The state of one running chart. Not for games to use.
#pragma once

#include <cstdint>

namespace strata::detail {

struct Extras;
struct Node;
struct ProgramData;
class Run;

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
