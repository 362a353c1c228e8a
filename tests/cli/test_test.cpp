// `strata test`.
#include <pugixml.hpp>

#include "workspace.hpp"

namespace strata::test {
namespace {

using TestCommand = Workspace;

TEST_F(TestCommand, CoverageListsWhatWasMissed) {
  const Finished run = strata({"test", "door.scenario", "--coverage"});
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.out, sample("door.test.txt"));
}

TEST_F(TestCommand, CoverageAddsUpOverScenarios) {
  folder.write("more/break.scenario", "chart ../door.scxml\nsend kick force=10\n");
  const Finished run = strata({"test", ".", "--coverage"});
  EXPECT_THAT(run.out, HasSubstr("3/3 states (100%), 4/4 transitions (100%)\n\n2 passed"));
}

TEST_F(TestCommand, SearchesFoldersInOrderAndGoesOnAfterAFailure) {
  folder.write("t/b.scenario", "chart ../door.scxml\n\nactive Open\nactive Broken\n");
  folder.write("t/c.scenario", "chart ../door.scxml\n");
  folder.write("t/a/z.scenario", "chart ../../door.scxml\n");
  folder.write("t/.git/d.scenario", "junk");
  const Finished run = strata({"test", "t", "t/c.scenario"});
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.out,
            "PASS t/a/z.scenario\n"
            "FAIL t/b.scenario\n"
            "t/b.scenario:3:8: error: expected Open, but active: Closed [wrong-states]\n"
            "  active Open\n"
            "         ^\n"
            "PASS t/c.scenario\n\n"
            "2 passed, 1 failed\n");
}

TEST_F(TestCommand, AScenarioThatCannotRunFails) {
  folder.write("broken.scxml", scxml(R"(<state id="A"><transition target="B"/></state>)"));
  folder.write("false.scxml", scxml(R"x(<game:invariant cond="!In('A')"/><state id="A"/>)x"));
  const std::vector<std::tuple<const char*, int, const char*>> cases{
      {"send push", 2, "must begin by naming its chart"},
      {"", 2, "must begin by naming its chart"},
      {"chart door.scxml\nchart door.scxml", 2, "a test has one chart"},
      {"chart door.scxml\nstep", 2, "a.scenario:2:5"},
      {"chart missing.scxml", 2, "missing.scxml"},
      {"chart broken.scxml", 1, "[unknown-target]"},
      {"chart false.scxml", 1, "!In('A')"}};
  for (const auto& [text, status, message] : cases) {
    folder.write("a.scenario", text);
    const Finished run = strata({"test", "a.scenario"});
    EXPECT_EQ(run.status, status) << text;
    EXPECT_THAT(run.out, testing::AllOf(HasSubstr(message), HasSubstr("0 passed, 1 failed")));
  }
}

TEST_F(TestCommand, WritesJunit) {
  // Windows has no file with '<' or bad UTF-8 in its name.
  const bool takes_any_name = !to_path("\xFF").empty();
  folder.write(takes_any_name ? "x<&\xFF.scenario" : "x&.scenario",
               "chart door.scxml\nexpect strength < 3 && true\n");
  EXPECT_EQ(strata({"test", ".", "--junit", "results.xml"}).status, 1);
  pugi::xml_document results;
  ASSERT_TRUE(results.load_string(folder.read("results.xml").c_str()));
  const pugi::xml_node suite = results.child("testsuites").child("testsuite");
  EXPECT_EQ(suite.attribute("tests").as_int(), 2);
  EXPECT_EQ(suite.attribute("failures").as_int(), 1);
  EXPECT_FALSE(suite.first_child().child("failure"));
  EXPECT_STREQ(suite.last_child().attribute("name").value(),
               takes_any_name ? "./x<&\uFFFD.scenario" : "./x&.scenario");
  EXPECT_THAT(suite.last_child().child("failure").attribute("message").value(),
              HasSubstr("strength < 3 && true, but it is false (strength is 10)"));
}

}  // namespace
}  // namespace strata::test
