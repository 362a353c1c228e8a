// What every part of one chart's search shares.
#pragma once

#include "analysis/facts.hpp"
#include "analysis/slice.hpp"

namespace strata::detail::analysis {

struct Study {
  Study(const ChartData& data, const Structure& shape, const ValidateOptions& options)
      : chart(data),
        structure(shape),
        budget(options),
        facts(terms, budget),
        outline(data, terms),
        regions(data, shape, outline) {}

  Slice slice(const RegionSet& kept) { return make_slice(chart, outline, regions, kept, budget); }

  const ChartData& chart;
  const Structure& structure;
  Budget budget;
  Terms terms;
  Facts facts;
  const Outline outline;
  const Regions regions;
};

}  // namespace strata::detail::analysis
