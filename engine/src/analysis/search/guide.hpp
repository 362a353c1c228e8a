// Guesses how far a world is from breaking an invariant, so that a search can head that way.
#pragma once

#include <map>
#include <vector>

#include "analysis/stepping/effects.hpp"

namespace strata::detail::analysis::inline search {

class Guide {
 public:
  Guide(SearchContext& context, const Slice& slice) : context_(context), slice_(slice) {}

  /// About how many moves would give `cond` the `wanted` value. `effects` is attached to `world`.
  std::size_t distance(const Expr& cond, bool wanted, const World& world, Effects& effects);

 private:
  std::size_t distance_to(Index state, const World& world);
  std::vector<std::size_t> moves_to(Index goal) const;

  SearchContext& context_;
  const Slice& slice_;
  std::map<Index, std::vector<std::size_t>> moves_;  // by goal, then by the state that is active
};

}  // namespace strata::detail::analysis::inline search
