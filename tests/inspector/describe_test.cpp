// Which part of the diagram a finding is marked on.
#include "inspector/describe.hpp"

#include <gmock/gmock.h>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

TEST(Findings, BelongToTheInnermostElementAroundThem) {
  const Chart chart = chart_of(R"(
    <state id="Outer">
      <state id="Inner"><!-- a > b </state> -->
        <transition event="go" cond="2 > 1"><log label="in transition"/></transition>
        <onexit><log label="in inner"/></onexit>
      </state>
      <state id="Empty"/>
      <onexit><log label="in outer"/></onexit>
    </state>
    <game:invariant cond="true"/>)");
  const auto finding_at = [&](std::string_view text) {
    const auto offset = static_cast<std::uint32_t>(chart.sources()[0].text.find(text));
    const Diagnostic finding = chart.diagnose({0, offset}, Severity::warning, "code", "message");
    const std::string json = inspector::findings_json(chart, {&finding, 1});
    return json.substr(json.find("warning") + 8);
  };
  const std::string transition = std::to_string(chart.state_info(2).first_transition);
  EXPECT_EQ(finding_at("in transition"), R"(,"state":2,"transition":)" + transition + "}]");
  EXPECT_EQ(finding_at("in inner"), R"(,"state":2}])");
  EXPECT_EQ(finding_at("Empty"), R"(,"state":3}])");
  EXPECT_EQ(finding_at("in outer"), R"(,"state":1}])");
  EXPECT_EQ(finding_at("game:invariant"), "}]");
}

}  // namespace
}  // namespace strata::test
