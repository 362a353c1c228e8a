// A region that is searched alone, with its history pooled, must do all that it does in the whole.
#include <gtest/gtest.h>

#include "analysis/search/reachability.hpp"
#include "support/fixture.hpp"
#include "support/random_chart.hpp"

namespace strata::detail::analysis {
namespace {

/// What happened, by the numbers of the whole chart.
struct Happened {
  std::set<Index> entered;
  std::set<Index> left;
  std::set<Index> fired;
};

std::optional<Happened> happened_in(SearchContext& context, const RegionSet& regions,
                                    bool pools_history) {
  const Slice slice = context.slice(regions);
  context.budget.allow(2'000 * SearchBudget::step);
  const Reachability result = find_reachable(context, slice, {}, pools_history);
  if (!result.complete) return std::nullopt;
  Happened happened;
  for (const auto& [original, state] : slice.kept) {
    if (result.coverage.entered[state]) happened.entered.insert(original);
    if (result.coverage.left[state]) happened.left.insert(original);
  }
  for (Index index = 0; index < slice.transitions.size(); ++index)
    if (result.coverage.fired[index]) happened.fired.insert(slice.transitions[index]);
  return happened;
}

/// Returns how many slices it compared with the whole.
std::size_t compare_slices(const ChartData& chart) {
  const Structure structure(chart);
  const ValidateOptions options;
  const Kin kin;
  SearchContext context(chart, structure, kin, options);
  if (context.regions.all().size() == 1) return 0;
  const std::optional<Happened> whole = happened_in(context, context.regions.all(), false);
  if (!whole) return 0;
  std::size_t compared = 0;
  for (const Index region : context.regions.all()) {
    const auto part = happened_in(
        context, context.regions.around_region(region, Reach::none, context.budget), true);
    if (!part) continue;
    ++compared;
    const auto is_own = [&](Index state) { return context.regions.of(state) == region; };
    for (const Index state : whole->entered)
      EXPECT_TRUE(!is_own(state) || part->entered.contains(state)) << "enter " << state;
    for (const Index state : whole->left)
      EXPECT_TRUE(!is_own(state) || part->left.contains(state)) << "leave " << state;
    for (const Index index : whole->fired)
      EXPECT_TRUE(!is_own(chart.transitions[index].source) || part->fired.contains(index))
          << "fire " << index;
  }
  return compared;
}

TEST(Slices, AllowAllThatTheWholeChartDoes) {
  std::size_t compared = 0;
  for (std::uint64_t seed = 0; seed < 120 && !HasFailure(); ++seed) {
    const std::string xml =
        test::random_chart(seed, {.states = 8 + static_cast<std::size_t>(seed % 10),
                                  .eventless = seed % 8 == 0,
                                  .wildcards = seed % 8 == 1,
                                  .raise = seed % 8 == 2,
                                  .send = false})
            .xml;
    SCOPED_TRACE("seed " + std::to_string(seed) + '\n' + xml);
    compared += compare_slices(data_of(test::value_of(load_text(xml))));
  }
  EXPECT_GT(compared, 50U);
}

}  // namespace
}  // namespace strata::detail::analysis
