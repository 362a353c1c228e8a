// What all parts of the search of one chart share: the chart, tables about it, and the budget.
#pragma once

#include "analysis/slicing/ownership.hpp"
#include "analysis/slicing/slice.hpp"
#include "analysis/symbolic/fact_sets.hpp"

namespace strata::detail::analysis::inline stepping {

struct SearchContext {
  SearchContext(const ChartData& data, const Structure& shape, const Kin& kin,
                const ValidateOptions& options)
      : chart(data),
        structure(shape),
        budget(options),
        terms(data),
        facts(terms, budget),
        usage(data, kin, terms),
        owned(data, shape, kin, terms),
        regions(data, shape, usage) {}

  Slice slice(const RegionSet& kept) { return make_slice(chart, usage, regions, kept, budget); }

  const ChartData& chart;
  const Structure& structure;
  SearchBudget budget;
  Terms terms;
  FactSets facts;
  const ChartUsage usage;
  const Owned owned;
  const Regions regions;
};

}  // namespace strata::detail::analysis::inline stepping
