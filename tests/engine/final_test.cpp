// Final states and their done events.
#include <gtest/gtest.h>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

TEST(Final, CompoundStateIsDoneAndLaterStartsOver) {
  Rig rig(R"(
    <state id="Job">
      <transition event="done.state.Job" target="Rest"/>
      <state id="Work"><transition event="finish" target="End"/></state>
      <final id="End"/>
    </state>
    <state id="Rest"><transition event="again" target="Job"/></state>)");
  rig.start();
  EXPECT_EQ(rig.send("finish"), "-Work +End -End -Job +Rest");
  EXPECT_EQ(rig.send("again"), "-Rest +Job +Work");
}

constexpr const char* finishing_regions = R"(
  <parallel id="P">
    <transition event="done"><log expr="_event.name"/></transition>
    <history id="H"><transition target="L"/></history>
    <state id="L">
      <transition event="undo" type="internal" target="A"/>
      <state id="A"><transition event="left both" target="B"/></state><final id="B"/>
    </state>
    <state id="R">
      <state id="X"><transition event="right both" target="Y"/></state><final id="Y"/>
    </state>
  </parallel>)";

TEST(Final, ParallelStateIsDoneWhenEveryRegionIsAndHistoryIsNoRegion) {
  Rig rig(finishing_regions);
  rig.start();
  EXPECT_EQ(rig.send("left"), "-A +B done.state.L");
  rig.send("undo");
  EXPECT_EQ(rig.send("right"), "-X +Y done.state.R");
  EXPECT_EQ(rig.send("left"), "-A +B done.state.L done.state.P");
}

TEST(Final, RegionsThatFinishTogetherFinishTheirParentOnce) {
  Rig rig(finishing_regions);
  rig.start();
  EXPECT_EQ(rig.send("both"), "-X -A +B +Y done.state.L done.state.R done.state.P");
}

TEST(Final, DoneEventFollowsWhatItsEntryRaisedAndCarriesDonedata) {
  Rig rig(R"(
    <datamodel><data id="score" expr="1"/></datamodel>
    <state id="Job">
      <transition event="raised"><log label="raised"/></transition>
      <transition event="done.state.Job"><log label="total" expr="_event.data.total"/></transition>
      <final id="End">
        <onentry><raise event="raised"/><assign location="score" expr="20"/></onentry>
        <donedata><param name="total" expr="score + 1"/></donedata>
      </final>
    </state>)");
  EXPECT_EQ(rig.start(), "+Job +End raised total=21");
}

TEST(Final, TopLevelOneFinishesTheMachine) {
  Rig rig(R"(
    <state id="A">
      <transition event="quit" target="End"><raise event="late"/><send event="late" delay="1s"/>
      </transition>
    </state>
    <final id="End"><onexit><log label="cleanup"/></onexit></final>)");
  rig.start();
  EXPECT_EQ(rig.send("quit"), "-A +End -End cleanup");
  EXPECT_EQ(rig.machine().status(), MachineStatus::finished);
  EXPECT_EQ(rig.leaves(), "End");
  EXPECT_TRUE(rig.view().timers().empty());
  EXPECT_EQ(rig.step(2.0), "");
  EXPECT_EQ(rig.stop(), "");
  EXPECT_EQ(rig.start(), "+A");
}

}  // namespace
}  // namespace strata::test
