// Runs what the README and the tutorial tell their reader to run, and the example charts.
#include <gmock/gmock.h>

#include <string>

#include "support/process.hpp"

namespace strata::test {
namespace {

using testing::StartsWith;

constexpr const char* examples = STRATA_SOURCE_DIR "/charts/examples";
constexpr const char* tutorial = STRATA_SOURCE_DIR "/tests/docs/tutorial";
constexpr const char* enemies = STRATA_SOURCE_DIR "/tests/docs/enemies";

TEST(Programs, QuickStartJumpsAndLands) {
  const Finished run = run_program({QUICK_START_PROGRAM}, {}, examples);
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out + run.err, StartsWith("landed after 1"));
}

TEST(Programs, EachTutorialPrintsWhatItsPageShows) {
  for (const auto& [program, folder] :
       {std::pair<const char*, const char*>{HERO_PROGRAM, tutorial}, {GUARDS_PROGRAM, enemies}}) {
    const Finished run = run_program({program}, {}, folder);
    EXPECT_EQ(run.status, 0);
    EXPECT_EQ(run.out + run.err, file_contents(folder + std::string("/output.txt")));
  }
}

TEST(Programs, TutorialsTypoGetsTheMessageThatItsPageShows) {
  std::string chart = file_contents(tutorial + std::string("/first.scxml"));
  chart.erase(0, chart.find("<scxml"));
  chart.replace(chart.find("Run"), 3, "Rnu");
  const TempFolder folder;
  folder.write("hero.scxml", chart);
  const Finished run = run_strata({"validate", "hero.scxml"}, {}, folder.path());
  EXPECT_THAT(run.out + run.err, StartsWith(file_contents(tutorial + std::string("/typo.txt"))));
}

TEST(Programs, ChartsHaveNoWarningsAndPassTheirScenarios) {
  for (const char* folder : {examples, tutorial, enemies}) {
    const Finished validated = run_strata({"validate", "--strict", folder});
    EXPECT_EQ(validated.status, 0) << validated.out << validated.err;
    const Finished tested = run_strata({"test", folder});
    EXPECT_EQ(tested.status, 0) << tested.out << tested.err;
  }
}

}  // namespace
}  // namespace strata::test
