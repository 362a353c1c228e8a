// Finds the few members of a group whose eventless transitions need a closer look.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "crowd/chunk.hpp"
#include "runtime/dispatch.hpp"

namespace strata::detail {

/// Members for whom the cache's tests have gone as far as they can without running user code.
struct Movers {
  std::span<const Seat> seats;
  const Decision* decision;
  Miss miss;
};

/// Whether members of this node can have an eventless transition other than when a timer is due.
bool needs_polling(const Node& node);

/// Sends a group down its tree of tests together. Lists are split without branching, since which
/// way one member goes is just what a processor cannot predict. Runs no user code.
class Sieve {
 public:
  /// The seats that it appends to `movers` are valid as long as it is, and the chunk is not sorted.
  Sieve(const Chunk& chunk, std::pmr::vector<Movers>& movers) : chunk_(chunk), movers_(movers) {}

  void sift(const Group& group);

 private:
  void sift(std::span<const Seat> seats, std::size_t from, const Decision* decision, Miss miss,
            std::size_t depth);
  std::size_t split(const Test& test, std::span<const Seat> seats, std::span<Seat> out) const;

  const Chunk& chunk_;
  std::pmr::vector<Movers>& movers_;
  std::array<std::array<Seat, chunk_size>, 2> buffers_;
};

}  // namespace strata::detail
