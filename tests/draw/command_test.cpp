#include <gmock/gmock.h>

#include "support/fixture.hpp"
#include "support/process.hpp"

namespace strata::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

struct DrawCommand : testing::Test {
  TempFolder folder;
  std::string chart =
      folder.write("a $chart.scxml", scxml("<state id='Air'><state id='Jump'/></state>"));
};

TEST_F(DrawCommand, TakesTheFormatFromTheOptionOrElseTheExtension) {
  EXPECT_THAT(run_strata({"draw", chart}).out, StartsWith("<svg"));
  EXPECT_THAT(run_strata({"draw", chart, "--format", "dot"}).out, StartsWith("digraph"));
  for (const auto& [file, start] : {std::pair{"a.PNG", "\x89PNG"}, {"a.mmd", "stateDiagram"}}) {
    EXPECT_EQ(run_strata({"draw", chart, "-o", folder.path(file)}).status, 0);
    EXPECT_THAT(folder.read(file), StartsWith(start));
  }
  EXPECT_EQ(run_strata({"draw", chart, "-o", folder.path("a.pdf")}).status, 2);
}

TEST_F(DrawCommand, DrawsAPart) {
  const auto drawn = [&](const char* option, const char* value) {
    return run_strata({"draw", chart, "--format", "mermaid", option, value});
  };
  EXPECT_EQ(drawn("--state", "Jump").out, "stateDiagram-v2\n  state \"Jump\" as n1\n");
  EXPECT_THAT(drawn("--depth", "1").out, HasSubstr("1 inside"));
  EXPECT_THAT(drawn("--state", "Jmup").err, HasSubstr("did you mean 'Jump'?"));
}

TEST_F(DrawCommand, AFailureLeavesTheOldPicture) {
  const std::string picture = folder.write("old.svg", "old");
  const Environment empty_path("PATH", folder.path());
  const Finished without_graphviz = run_strata({"draw", chart, "-o", picture});
  EXPECT_EQ(without_graphviz.status, 2);
  EXPECT_THAT(without_graphviz.err, HasSubstr("install Graphviz"));
  EXPECT_EQ(run_strata({"draw", folder.write("b.scxml", "<scxml"), "-o", picture}).status, 1);
  EXPECT_EQ(folder.read("old.svg"), "old");
}

}  // namespace
}  // namespace strata::test
