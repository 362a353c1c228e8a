// A slice is a chart cut down to some of its parallel regions, which makes it cheaper to search.
#pragma once

#include <vector>

#include "analysis/slicing/regions.hpp"
#include "planner/planner.hpp"

namespace strata::detail::analysis::inline slicing {

/// Can do all that its regions can do in the whole chart, and perhaps more, so what never happens
/// in a slice never happens at all. Neighbouring regions that are left out become a stub state or
/// two, which may at any time do what their `outward` transitions do. Their states and the
/// variables that they write read as unknown, and the events that they raise may come at any time.
struct Slice {
  /// States, transitions and descriptors for the planner. Guards only say that they exist.
  ChartData shape;
  /// The number in the whole chart of each state and transition of `shape`; no_index for a stub's.
  std::vector<Index> states;
  std::vector<Index> transitions;
  /// The kept states, as pairs of their numbers in the whole chart and in `shape`, ascending.
  std::vector<std::pair<Index, Index>> kept;
  /// By variable: whether a region that is left out writes it.
  std::vector<bool> written_outside;
  /// Events that some transition takes, and that may be raised at any time.
  std::vector<Index> unpredictable_events;

  /// The number in `shape` of a state of the whole chart, or no_index.
  Index find(Index state) const;
  /// For a state of the whole chart, in a configuration of `shape`.
  bool may_be_active(const ChartData& chart, ConstConfiguration configuration, Index state) const;
  /// Whether any transition has a descriptor that matches.
  bool handles(Index event) const;
  /// How many configurations its structure allows, and how many sets of history records.
  struct Size {
    double configurations = 1;
    double histories = 1;
  };
  Size size() const;
};

Slice make_slice(const ChartData& chart, const ChartUsage& usage, const Regions& regions,
                 const RegionSet& kept, SearchBudget& budget);

}  // namespace strata::detail::analysis::inline slicing
