// The tools on charts that invoke others or hold JavaScript, and the files that they must not
// replace.
#include "support/scripts.hpp"
#include "workspace.hpp"

namespace strata::test {
namespace {

class Tools : public Workspace {
 protected:
  Tools() {
    folder.write("job.scxml", scxml(R"(
      <state id="Digging"><transition event="struck_gold" target="Rich"/></state><final id="Rich"/>)"));
    folder.write("worker.scxml",
                 scxml(R"(<state id="Work"><invoke id="job" src="job.scxml"/></state>)"));
  }
};

TEST_F(Tools, CoverageIncludesInvokedCharts) {
  folder.write("a.scenario", "chart worker.scxml\nstep 1s\n");
  const std::string out = strata({"test", "a.scenario", "--coverage"}).out;
  EXPECT_THAT(out, HasSubstr("coverage of job.scxml"));
  EXPECT_THAT(out, HasSubstr("Rich"));
}

TEST_F(Tools, AHeaderIncludesTheEventsOfInvokedCharts) {
  EXPECT_THAT(strata({"header", "worker.scxml"}).out, HasSubstr("struck_gold"));
}

TEST_F(Tools, SaveReplacesOnlyASave) {
  const std::string source = folder.write("main.cpp", "int main() {}\n");
  folder.write("a.scenario", "chart door.scxml\nsave main.cpp\n");
  EXPECT_NE(strata({"test", "a.scenario"}).status, 0);
  EXPECT_EQ(file_contents(source), "int main() {}\n");
  folder.write("a.scenario", "chart door.scxml\nsave slot.json\nsave slot.json\n");
  EXPECT_EQ(strata({"test", "a.scenario"}).status, 0);
}

TEST_F(Tools, NoOutputReplacesAnInput) {
  const std::string chart = scxml(R"(<state id="A"/>)");
  const std::string path = folder.write("part.xml", chart);
  folder.write("whole.scxml", scxml(R"(<state id="S"><invoke src="part.xml"/></state>)"));
  folder.write("a.scenario", "chart whole.scxml\nstep 1s\n");
  for (const std::vector<std::string>& command :
       {std::vector<std::string>{"test", "a.scenario", "--junit", "part.xml"},
        {"header", "whole.scxml", "-o", "part.xml"},
        {"draw", "whole.scxml", "--format", "dot", "-o", "part.xml"},
        {"run", "whole.scxml", "--record", "part.xml"}}) {
    EXPECT_EQ(strata(command).status, 2) << command[0];
    ASSERT_EQ(file_contents(path), chart) << command[0];
  }
}

TEST_F(Tools, RunJavaScriptThatNamesNoDataModel) {
  SKIP_WITHOUT_ECMASCRIPT();
  folder.write("plain.scxml", R"(<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">
    <state id="A"><transition event="delay"><script>console.log('waits', _event.data + 1)</script>
    </transition></state></scxml>)");
  const Finished run =
      strata({"run", "plain.scxml", "--datamodel", "ecmascript"}, "send delay = 200\n");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("waits 201"));
}

}  // namespace
}  // namespace strata::test
