// What `link` says about bindings that do not fit the chart.
#include <gmock/gmock.h>

#include <cstdint>
#include <map>
#include <string>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// The line and the text of each problem, when linking fails.
std::string link_errors(const Bindings<Actor>& bind, const std::string& body,
                        const char* attributes = "") {
  const auto program = bind.link(chart_of(body, attributes));
  EXPECT_FALSE(program);
  return program.report();
}

std::string with_data(const std::string& data) {
  return "<datamodel>\n" + data + R"(</datamodel><state id="Idle"/>)";
}

TEST(LinkErrors, EveryMissingNameIsReportedWithItsLine) {
  const auto program = Bindings<Actor>().link(chart_of(R"(
    <datamodel><game:function name="play"/></datamodel>
    <state id="A" game:behaviour="Walker">
      <onentry><fx:shake xmlns:fx="urn:fx"/></onentry>
    </state>)"));
  ASSERT_FALSE(program);
  std::map<std::uint32_t, std::string> messages;
  for (const Diagnostic& diagnostic : program.diagnostics()) {
    EXPECT_EQ(diagnostic.file, "chart.scxml");
    messages[diagnostic.line] = diagnostic.message;
  }
  EXPECT_EQ(program.diagnostics().size(), 3U);
  EXPECT_THAT(messages[2], HasSubstr("play"));
  EXPECT_THAT(messages[3], HasSubstr("Walker"));
  EXPECT_THAT(messages[4], HasSubstr("shake"));
}

TEST(LinkErrors, VariableOfAnotherType) {
  Bindings<Actor> bind;
  bind.variable("hp", &Actor::count);
  for (const std::string value : {"true", "0.5", "'text'"})
    EXPECT_THAT(link_errors(bind, with_data(R"(<data id="hp" expr=")" + value + R"("/>)")),
                AllOf(HasSubstr("chart.scxml:2:"), HasSubstr("'hp'"), HasSubstr("int")));
}

TEST(LinkErrors, FunctionOfAnotherSignature) {
  const std::string chart =
      with_data(R"(<game:function name="f" params="n:float" returns="bool"/>)");
  const auto errors = [&](auto function) {
    return link_errors(Bindings<Actor>().function("f", function), chart);
  };
  for (const std::string& report :
       {errors([](Actor&) { return true; }), errors([](Actor&, float, float) { return true; }),
        errors([](Actor&, int) { return true; }), errors([](Actor&, float) { return 1; }),
        errors([](Actor&, float) {})})
    EXPECT_THAT(report, AllOf(HasSubstr("chart.scxml:2:"), HasSubstr("'f'")));
}

TEST(LinkErrors, AssignmentToAConstantMember) {
  Bindings<Actor> bind;
  bind.variable("hp", [](Actor& actor) -> const int& { return actor.count; });
  const std::string data = R"(<datamodel><data id="hp" expr="1"/></datamodel>)";
  for (const char* state : {R"(<state id="A"><onentry><script>hp = 2</script></onentry></state>)",
                            R"(<state id="A"><game:modify location="hp" add="1"/></state>)"})
    EXPECT_THAT(link_errors(bind, data + state), HasSubstr("'hp'"));
}

TEST(LinkErrors, NameBoundTwice) {
  Bindings<Actor> bind;
  bind.variable("hp", &Actor::count).variable("hp", &Actor::count);
  EXPECT_THAT(link_errors(bind, with_data(R"(<data id="hp" expr="1"/>)")), HasSubstr("'hp'"));
}

TEST(LinkErrors, UnusedBindingGetsASuggestionAndCanBeAllowed) {
  Bindings<Actor> bind;
  bind.variable("helth", &Actor::count).on_enter("idle", [](Actor&) {});
  bind.function("spare", [](Actor&) {});
  const std::string chart = with_data(R"(<data id="health" expr="1"/>)");
  EXPECT_THAT(link_errors(bind, chart),
              AllOf(HasSubstr("did you mean 'health'?"), HasSubstr("did you mean 'Idle'?"),
                    HasSubstr("'spare'")));
  const auto allowed = bind.link(chart_of(chart), {.allow_unused_bindings = true});
  EXPECT_TRUE(allowed);
  EXPECT_EQ(allowed.diagnostics().size(), 3U);
  EXPECT_FALSE(has_errors(allowed.diagnostics()));
}

TEST(LinkErrors, InvokedChartNeedsItsBindingsToo) {
  const std::string child = scxml(R"(<state id="Kid" game:behaviour="Crawler"/>)");
  EXPECT_THAT(
      link_errors({}, R"(<state id="A"><invoke><content>)" + child + "</content></invoke></state>"),
      HasSubstr("Crawler"));
}

TEST(LinkErrors, DataModelThatCannotRunIsNamed) {
  EXPECT_THAT(link_errors({}, R"(<state id="A"/>)", R"(datamodel="xpath")"), HasSubstr("xpath"));
  EXPECT_THAT(link_errors({}, R"(<state id="A"/>)", R"(datamodel="ecmascript")"),
              HasSubstr("ecmascript"));
}

}  // namespace
}  // namespace strata::test
