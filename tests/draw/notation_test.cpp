#include <gmock/gmock.h>

#include "draw/picture.hpp"
#include "support/process.hpp"

namespace strata::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Chart sample() {
  return chart_of(R"xml(
    <datamodel><data id="hp" expr="3"/></datamodel>
    <state id="Menu">
      <onentry><raise event="shown"/></onentry>
      <transition event="go" cond="hp > 0" game:after="1s" game:cooldown="2s" target="Run Armed">
        <raise event="went"/>
      </transition>
      <transition event="tick"><raise event="tock"/></transition>
    </state>
    <parallel id="Play">
      <state id="Legs">
        <history id="Last"><transition target="Idle"/></history>
        <history id="Deep" type="deep"><transition target="Idle"/></history>
        <state id="Idle">
          <transition event="move" target="Run"/>
          <transition event="die" target="Over"/>
        </state>
        <state id="Run"><transition event="die" target="Over"/></state>
      </state>
      <state id="Arms"><state id="Bare"/><state id="Armed"/></state>
    </parallel>
    <final id="Over"/>)xml");
}

TEST(Notation, LabelsStatesAndTransitions) {
  const Picture picture(sample());
  EXPECT_EQ(texts_of(picture.state("Menu")), "Menu|entry / raise shown");
  EXPECT_EQ(texts_of(picture.state("Last")), "H");
  EXPECT_EQ(texts_of(picture.state("Deep")), "H*");
  EXPECT_STREQ(picture.state("Over").attribute("class").value(), "state final");
  EXPECT_EQ(texts_of(picture.transition("Menu")),
            "go|after 1s|[hp > 0]|{cooldown 2s}|/ raise went");
  EXPECT_EQ(curves_of(picture.transition("Menu"), "line").size(), 3)
      << "to a fork, and two from it";
  EXPECT_EQ(texts_of(picture.transition("Menu", 1)), "tick / raise tock");
  EXPECT_TRUE(curves_of(picture.transition("Menu", 1), "line").empty());
}

TEST(Notation, RegionsStandSideBySideWithADashedLineBetween) {
  const Picture picture(sample());
  const draw::Rect legs = bounds_of(picture.state("Legs"));
  const draw::Rect arms = bounds_of(picture.state("Arms"));
  EXPECT_EQ(legs.size.y, arms.size.y);
  EXPECT_LT(legs.right(), arms.corner.x);
  EXPECT_TRUE(picture.state("Arms").select_node("path[@stroke-dasharray]"));
}

TEST(Notation, ASubtreeShowsOnlyTheOutsideStatesThatItsTransitionsJoin) {
  const Chart chart = sample();
  const Picture picture(chart, {.root = chart.state("Legs").index()});
  EXPECT_TRUE(picture.state("Idle"));
  EXPECT_THAT(picture.state("Over").attribute("class").value(), HasSubstr("outside"));
  EXPECT_THAT(picture.state("Menu").attribute("class").value(), HasSubstr("outside"));
  EXPECT_FALSE(picture.state("Armed"));
  EXPECT_FALSE(picture.state("Play"));
}

TEST(Notation, ADepthLimitFoldsStatesAndTheirArrows) {
  const Picture picture(sample(), {.depth = 1});
  EXPECT_EQ(texts_of(picture.state("Play")), "Play|… 8 inside");
  EXPECT_FALSE(picture.state("Legs"));
  EXPECT_FALSE(picture.transition("Idle")) << "both ends are inside";
  EXPECT_EQ(texts_of(picture.transition("Idle", 1)), "die");
  EXPECT_FALSE(picture.transition("Run")) << "it would repeat the one from Idle";
}

TEST(Notation, DotIsAFileThatGraphvizDraws) {
  const Finished drawn =
      run_program({"dot", "-Tsvg"}, value_of(render(sample(), draw::Format::dot)));
  EXPECT_EQ(drawn.status, 0);
  EXPECT_EQ(drawn.err, "");
  for (const char* text : {">Legs<", ">H*<", ">[hp &gt; 0]<", "stroke-dasharray"})
    EXPECT_THAT(drawn.out, HasSubstr(text));
}

TEST(Notation, MermaidNestsStatesAndDividesRegions) {
  const Chart chart = chart_of(R"(
    <parallel id="P">
      <state id="A">
        <transition event="f" target="A1"/>
        <state id="A1"><transition event="e" target="Z"/></state>
      </state>
      <state id="B"/>
    </parallel>
    <final id="Z"/>)");
  EXPECT_EQ(value_of(render(chart, draw::Format::mermaid)), R"mmd(stateDiagram-v2
  state "P" as n1 {
    state "A" as n2 {
      [*] --> n3
      state "(A)" as n2_self
      state "A1" as n3
    }
    --
    state "B" as n4
  }
  state "◉ Z" as n5
  n2_self --> n3 : f
  n3 --> n5 : e
  [*] --> n1
)mmd");
}

TEST(Notation, TextStaysText) {
  const Chart chart = chart_of(R"(<state id="Größe"><transition target="Größe"
      cond="'&lt;b>&amp;lt;&quot;\\N&#10;%%' == '日本'"/></state>)",
                               "datamodel='ecmascript'");
  EXPECT_EQ(texts_of(Picture(chart).transition("Größe")), R"(['<b>&lt;"\\N %%' == '日本'])");
  const Finished drawn = run_program({"dot", "-Tsvg"}, value_of(render(chart, draw::Format::dot)));
  EXPECT_THAT(drawn.out, HasSubstr(R"(&lt;b&gt;&amp;lt;&quot;\\N %%)"));
  EXPECT_THAT(value_of(render(chart, draw::Format::mermaid)),
              HasSubstr("#91;'#60;b#62;#38;lt#59;#34;#92;#92;N #37;#37;' == '日本'#93;"));
  EXPECT_THAT(value_of(render(chart, draw::Format::png)), testing::StartsWith("\x89PNG"));
}

TEST(Notation, LongTextIsCutBetweenCharactersAndKeptInTheTooltip) {
  std::string text;
  for (int count = 0; count < 200; ++count) text += "é";
  const Picture picture(
      chart_of("<state id='A'><transition event='" + text + "' target='A'/></state>"));
  EXPECT_THAT(texts_of(picture.transition("A")),
              testing::AllOf(testing::EndsWith("é…"), Not(HasSubstr("\xC3|"))));
  EXPECT_EQ(picture.transition("A").child_value("title"), text);
}

}  // namespace
}  // namespace strata::test
