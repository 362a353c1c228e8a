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

TEST_F(DrawCommand, DrawsASoundStructureDespiteABadExpression) {
  const std::string broken = folder.write("a.scxml", R"(<scxml xmlns:game="urn:strata:game">
    <state id="Idle"><transition event="hit" cond="hp >" target="Hurt"/></state><state id="Hurt"/></scxml>)");
  const Finished run = run_strata({"draw", broken, "--format", "mermaid"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("Hurt"));
  EXPECT_THAT(run.err, HasSubstr("[syntax-error]"));
}

TEST_F(DrawCommand, KeepsAConditionWithItsBodyAndANameInOnePiece) {
  const std::string event = "inventory.equipment.secondary_weapon.attachment.removed";
  const std::string wordy = folder.write("a.scxml", R"(<scxml datamodel="ecmascript"><state id="A">
    <onentry><script>if (hp > 9)
      hp = 9</script></onentry><transition target="A" event=")" +
                                                        event + R"("/></state></scxml>)");
  const std::string picture = run_strata({"draw", wordy}).out;
  EXPECT_THAT(picture, HasSubstr("9) hp = 9"));
  EXPECT_THAT(picture, HasSubstr(event));
}

}  // namespace
}  // namespace strata::test
