// A region that is surveyed alone, with its history pooled, must do all that it does in the whole.
#include <gtest/gtest.h>

#include "analysis/survey.hpp"
#include "support/fixture.hpp"
#include "support/random_chart.hpp"

namespace strata::detail::analysis {
namespace {

/// What happened, by the numbers of the whole chart.
struct Deeds {
  std::set<Index> entered;
  std::set<Index> left;
  std::set<Index> fired;
};

std::optional<Deeds> deeds_in(Study& study, const RegionSet& regions, bool pools_history) {
  const Slice slice = study.slice(regions);
  study.budget.allow(2'000 * Budget::step);
  const Survey result = survey(study, slice, pools_history);
  if (!result.complete) return std::nullopt;
  Deeds deeds;
  for (const auto& [original, state] : slice.kept) {
    if (result.coverage.entered[state]) deeds.entered.insert(original);
    if (result.coverage.left[state]) deeds.left.insert(original);
  }
  for (Index index = 0; index < slice.transitions.size(); ++index)
    if (result.coverage.fired[index]) deeds.fired.insert(slice.transitions[index]);
  return deeds;
}

/// Returns how many slices it compared with the whole.
std::size_t compare_slices(const ChartData& chart) {
  const Structure structure(chart);
  const ValidateOptions options;
  Study study(chart, structure, options);
  if (study.regions.all().size() == 1) return 0;
  const std::optional<Deeds> whole = deeds_in(study, study.regions.all(), false);
  if (!whole) return 0;
  std::size_t compared = 0;
  for (const Index region : study.regions.all()) {
    const auto part =
        deeds_in(study, study.regions.around_region(region, Reach::none, study.budget), true);
    if (!part) continue;
    ++compared;
    const auto is_own = [&](Index state) { return study.regions.of(state) == region; };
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
