// Works out which parallel regions of a chart depend on which, so that the search can take a few at
// a time instead of the product of them all.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/slicing/usage.hpp"
#include "analysis/symbolic/budget.hpp"

namespace strata::detail::analysis::inline slicing {

/// A region is a child of a parallel state, or else <scxml>. It owns its descendants as far as the
/// next regions. A set lists regions by state number, ascending, and includes those around them.
using RegionSet = std::vector<Index>;

/// How far to follow dependencies.
enum class Reach : std::uint8_t {
  everything,  // also to regions that only send events here, or end or pre-empt what happens
  inputs,      // to the regions whose states, variables and events are read here
  nearby,      // the nearest of those, while there are few enough
  none,
};

class Regions {
 public:
  Regions(const ChartData& chart, const Structure& structure, const ChartUsage& usage);

  const RegionSet& all() const { return all_; }
  Index of(Index state) const { return region_of_[state]; }

  /// The regions that one region, or one invariant, depends on.
  RegionSet around_region(Index region, Reach reach, SearchBudget& budget) const;
  RegionSet around_invariant(Index invariant, Reach reach, SearchBudget& budget) const;

  std::span<const Index> writers(Index variable) const {
    return nodes_[variables_ + variable].inputs;
  }
  /// The regions that raise an event, or send it to the chart itself.
  std::vector<Index> senders(Index event) const;
  /// Whether a region that is not in the set may put the event on the internal queue.
  bool raised_outside(Index event, const RegionSet& regions) const;
  /// The transitions within a region that its surroundings can notice: they leave it, consume an
  /// event, or compete with a transition that would leave it.
  std::span<const Index> outward(Index region) const { return nodes_[region].outward; }
  /// Whether a transition within a region exits it.
  bool escapes(Index transition, Index region) const;

 private:
  /// A state, a variable, an event or an invariant, and the nodes that it depends on.
  struct Node {
    std::vector<Index> inputs;
    std::vector<Index> rivals;   // followed only for Reach::everything
    std::vector<Index> outward;  // of a region
    std::vector<Index> raisers;  // of an event
    double leaves = 0;           // of a region
  };

  RegionSet around(Index start, Reach reach, SearchBudget& budget) const;
  void add_reads(Index node, const Expr& root);
  void add_actions(Index region, const ActionList& actions);
  void add_state(Index state);
  void add_senders(Index region, std::span<const Index> events);
  void add_raiser(Index event, Index region);
  void add_completion(Index state);
  void find_outward();

  const ChartData& chart_;
  const Structure& structure_;
  const ChartUsage& usage_;
  Index variables_;  // the first node of each kind
  Index events_;
  Index invariants_;
  std::vector<Node> nodes_;
  std::vector<Index> region_of_;
  RegionSet all_;
};

bool has(const RegionSet& regions, Index region);

}  // namespace strata::detail::analysis::inline slicing
