// The tool on charts that never come to rest, and on one that is only large.
#include <gmock/gmock.h>

#include "support/fixture.hpp"
#include "support/process.hpp"
#include "support/scripts.hpp"

namespace strata::test {
namespace {

Finished run_chart(const char* command, const std::string& body, std::string_view attributes = {}) {
  const TempFolder folder;
  folder.write("self.scxml", scxml(body, attributes));
  return run_strata({command, "self.scxml"}, "send go\nstep 1s\n", folder.path());
}

void expect_runaway(const std::string& body, const char* cause, std::string_view attributes = {}) {
  const Finished run = run_chart("run", body, attributes);
  EXPECT_EQ(run.status, 1) << body;
  EXPECT_THAT(run.err, testing::HasSubstr(cause));
  EXPECT_THAT(run.err, testing::HasSubstr("[runaway]"));
}

TEST(RunawayChart, FloodOfSends) {
  expect_runaway(R"(<state id="A"><transition event="go">
      <send event="go"/><send event="go"/><send event="go"/><send event="go"/></transition></state>)",
                 "it repeats 'go' in state 'A'");
}

TEST(RunawayChart, SendAfterANanosecond) {
  expect_runaway(
      R"(<state id="A"><transition event="go"><send event="go" delayexpr="1e-9"/></transition></state>)",
      "it repeats A on 'go'");
}

TEST(RunawayChart, InvokesItselfTwice) {
  expect_runaway(R"(<state><invoke src="self.scxml"/><invoke src="self.scxml"/></state>)",
                 "more than 10000 invocations");
}

TEST(RunawayChart, DoublesAString) {
  expect_runaway(R"(<datamodel><data id="s" expr="'x'"/></datamodel>
                    <state id="A"><transition target="A"><script>s += s</script></transition></state>)",
                 "it repeats A -> A");
}

TEST(RunawayChart, NestsForEach) {
  SKIP_WITHOUT_ECMASCRIPT();
  expect_runaway(R"xml(<state id="A"><onentry><foreach array="Array(1000)" item="a">
      <foreach array="Array(1000)" item="b"><log/></foreach></foreach></onentry></state>)xml",
                 "in state 'A'", "datamodel='ecmascript'");
}

TEST(LargeChart, FiftyThousandStatesInTwoHundredRegionsValidateAndRun) {
#ifndef NDEBUG
  GTEST_SKIP() << "it takes too long without optimisation";
#endif
  std::string body = "<parallel>";
  for (std::size_t state = 0; state < 50'000; ++state) {
    const std::size_t next = state % 250 == 249 ? state - 249 : state + 1;
    body += state % 250 == 0 ? "<state>" : "";
    body += numbered("<state id='S#'>", state) +
            numbered("<transition event='go' target='S#'/></state>", next);
    body += state % 250 == 249 ? "</state>" : "";
  }
  body += "</parallel>";
  EXPECT_EQ(run_chart("validate", body).status, 0);
  const Finished run = run_chart("run", body);
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, testing::EndsWith(" S49501 S49751\n"));
}

}  // namespace
}  // namespace strata::test
