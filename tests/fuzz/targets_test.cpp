// Each fuzz target on its seeds, and on the inputs that once showed a fault.
#include <gtest/gtest.h>

#include "fuzz/targets/targets.hpp"

namespace strata::fuzz {
namespace {

class FuzzTarget : public testing::TestWithParam<const Target*> {};

// A target that refused its seeds would never get past the first check of its parser.
TEST_P(FuzzTarget, AcceptsNearlyAllOfItsSeeds) {
  const std::vector<std::string> seeds = GetParam()->seeds();
  std::size_t taken = 0;
  for (const std::string& seed : seeds) taken += GetParam()->feed(seed) ? 1U : 0U;
  EXPECT_GE(seeds.size(), 20U);
  EXPECT_GE(taken, seeds.size() * 9 / 10);
}

TEST_P(FuzzTarget, RefusesRubbishAndSurvivesItsFindings) {
  EXPECT_FALSE(GetParam()->feed("\n?\xff\n"));
  for (const std::string& finding : GetParam()->findings())
    EXPECT_NO_THROW(GetParam()->feed(finding)) << finding;
}

INSTANTIATE_TEST_SUITE_P(Each, FuzzTarget,
                         testing::Values(&chart_target, &expression_target, &scenario_target,
                                         &save_target, &snapshot_target, &recording_target),
                         [](const auto& each) { return std::string(each.param->name); });

}  // namespace
}  // namespace strata::fuzz
