// Tells which states can leave only if another region lets them, and when some wait for each other.
#pragma once

#include <map>
#include <vector>

#include "analysis/stepping/stepper.hpp"

namespace strata::detail::analysis::inline stepping {

class Waits {
 public:
  Waits(const SearchContext& context, const Slice& slice);

  /// Whether it is taken that only the regions of the slice give the chart this event.
  bool is_own(Index event) const;
  /// The active states, by their numbers in the whole chart, that cannot leave a world at rest and
  /// wait for one another. `effects` is attached to that world.
  std::vector<Index> ring_in(const World& world, Effects& effects) const;
  /// What is left of `states` without those that wait for none of the others.
  std::vector<Index> ring_among(std::vector<Index> states) const;

 private:
  bool has_own_events(const Transition& transition) const;
  std::vector<Index> awaited_by(const Transition& transition) const;

  const SearchContext& context_;
  const Slice& slice_;
  std::map<Index, std::vector<Index>> awaited_;  // regions, by each state that can only wait
};

}  // namespace strata::detail::analysis::inline stepping
