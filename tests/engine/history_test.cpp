// Shallow and deep history.
#include <gtest/gtest.h>

#include <vector>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

constexpr const char* history_chart = R"(
  <state id="Out">
    <transition event="shallow" target="Shallow"/>
    <transition event="deep" target="Deep"/>
    <transition event="plain" target="P"/>
  </state>
  <state id="P">
    <transition event="leave" target="Out"/>
    <transition event="refresh" target="Deep"/>
    <history id="Shallow"><transition target="Q"><log label="default"/></transition></history>
    <history id="Deep" type="deep"><transition target="C"/></history>
    <state id="A"><transition event="next" target="C"/></state>
    <state id="Q">
      <state id="B"><transition event="back" target="Deep"/></state>
      <state id="C"><transition event="next" target="B"/></state>
    </state>
  </state>)";

void send_all(Rig& rig, std::initializer_list<const char*> events) {
  for (const char* event : events) rig.send(event);
}

TEST(History, DefaultIsUsedOnlyUntilTheParentWasLeft) {
  Rig rig(history_chart);
  rig.start();
  EXPECT_EQ(rig.send("shallow"), "-Out +P default +Q +B");
  rig.send("leave");
  EXPECT_EQ(rig.send("shallow"), "-Out +P +Q +B");
}

TEST(History, ShallowRemembersTheChildAndDeepTheLeaf) {
  Rig rig(history_chart);
  rig.start();
  send_all(rig, {"plain", "next", "leave"});
  EXPECT_EQ(rig.send("deep"), "-Out +P +Q +C");
  rig.send("leave");
  EXPECT_EQ(rig.send("shallow"), "-Out +P +Q +B");
  rig.send("leave");
  EXPECT_EQ(rig.send("plain"), "-Out +P +A");
}

TEST(History, IsRecordedBeforeTheSameTransitionReadsIt) {
  Rig rig(history_chart);
  rig.start();
  rig.send("plain");
  EXPECT_EQ(rig.send("refresh"), "-A -P +P +A");
}

TEST(History, FromInsideItsParentEntersNothingThatWasNotExited) {
  Rig rig(history_chart);
  rig.start();
  send_all(rig, {"deep", "leave", "deep", "next"});
  EXPECT_EQ(rig.send("back"), "-B +C");
}

TEST(History, ViewTellsWhatIsRecorded) {
  Rig rig(history_chart);
  const auto index = [&](const char* name) { return rig.chart.state(name).index(); };
  rig.start();
  rig.send("deep");
  EXPECT_TRUE(rig.view().history(index("Deep")).empty());
  EXPECT_FALSE(rig.machine().active("Deep"));
  rig.send("leave");
  EXPECT_EQ(rig.view().history(index("Deep")), std::vector<Index>{index("C")});
  EXPECT_EQ(rig.view().history(index("Shallow")), std::vector<Index>{index("Q")});
}

TEST(History, IsForgottenByARestart) {
  Rig rig(history_chart);
  rig.start();
  send_all(rig, {"plain", "leave"});
  rig.stop();
  rig.start();
  EXPECT_EQ(rig.send("deep"), "-Out +P +Q +C");
}

TEST(History, DeepRestoresEveryRegion) {
  Rig rig(R"(
    <parallel id="P">
      <transition event="pause" target="Paused"/>
      <history id="H" type="deep"><transition target="A"/></history>
      <state id="L"><state id="A"><transition event="go" target="B"/></state><state id="B"/></state>
      <state id="R"><state id="X"><transition event="go" target="Y"/></state><state id="Y"/></state>
    </parallel>
    <state id="Paused"><transition event="resume" target="H"/></state>)",
          R"(initial="H")");
  EXPECT_EQ(rig.start(), "+P +L +A +R +X");
  send_all(rig, {"go", "pause"});
  EXPECT_EQ(rig.send("resume"), "-Paused +P +L +B +R +Y");
}

TEST(History, WithoutADefaultEntersTheInitialStateOfItsParent) {
  Rig rig(R"(<state id="P" initial="B"><history id="H"/><state id="A"/><state id="B"/></state>)",
          R"(initial="H")");
  EXPECT_EQ(rig.start(), "+P +B");
}

}  // namespace
}  // namespace strata::test
