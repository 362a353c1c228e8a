// Buffered events.
#include <gtest/gtest.h>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

constexpr const char* buffering_chart = R"(
  <datamodel>
    <data id="able" expr="true"/>
    <game:event name="jump" params="power:int" buffer="120ms"/>
    <game:event name="land"/><game:event name="spin"/><game:event name="bounce"/>
  </datamodel>
  <state id="Air">
    <transition event="land" target="Ground"/>
    <transition event="spin" target="Spin"/>
    <transition event="bounce" target="Bounce"/>
  </state>
  <state id="Spin"><transition game:after="100ms" target="Ground"/></state>
  <state id="Bounce">
    <transition event="jump"><log label="too soon"/></transition>
    <transition target="Ground"/>
  </state>
  <state id="Ground">
    <transition event="jump" cond="able" target="Air"><log expr="_event.data.power"/></transition>
  </state>)";

class Buffer : public testing::Test {
 protected:
  Buffer() {
    rig.start();
    EXPECT_EQ(rig.send("jump", {{"power", 1}}), "");
  }
  Rig rig{buffering_chart};
};

TEST_F(Buffer, EventIsOfferedAgainWithItsPayloadAndTakenOnce) {
  rig.step(Duration::from_nanoseconds(119'999'999));
  EXPECT_EQ(rig.send("land"), "-Air +Ground -Ground 1 +Air");
  EXPECT_EQ(rig.send("land"), "-Air +Ground");
}

TEST_F(Buffer, EndsAtExactlyItsDuration) {
  rig.step(0.12);
  EXPECT_TRUE(rig.view().timers().empty());
  EXPECT_EQ(rig.send("land"), "-Air +Ground");
}

TEST_F(Buffer, SurvivesAChangeThatDoesNotTakeItEvenWithinALongStep) {
  EXPECT_EQ(rig.send("spin"), "-Air +Spin");
  EXPECT_EQ(rig.step(10.0), "-Spin +Ground -Ground 1 +Air");
}

TEST_F(Buffer, BeingOfferedAgainDoesNotExtendIt) {
  rig.step(0.05);
  rig.send("spin");
  EXPECT_EQ(rig.step(0.1), "-Spin +Ground");
}

TEST_F(Buffer, WaitsUntilTheMachineIsAtRest) {
  EXPECT_EQ(rig.send("bounce"), "-Air +Bounce -Bounce +Ground -Ground 1 +Air");
}

TEST_F(Buffer, NewerEventReplacesIt) {
  rig.step(0.1);
  rig.send("jump", {{"power", 2}});
  rig.step(0.1);
  EXPECT_EQ(rig.send("land"), "-Air +Ground -Ground 2 +Air");
  EXPECT_EQ(rig.send("land"), "-Air +Ground");
}

TEST_F(Buffer, NewerEventThatIsTakenReplacesItToo) {
  rig.set("able", false);
  rig.send("land");
  rig.set("able", true);
  EXPECT_EQ(rig.send("jump", {{"power", 2}}), "-Ground 2 +Air");
  EXPECT_EQ(rig.send("land"), "-Air +Ground");
}

TEST_F(Buffer, IsForgottenByARestart) {
  rig.stop();
  rig.start();
  EXPECT_EQ(rig.send("land"), "-Air +Ground");
}

TEST(BufferedByTheChart, RaisedOrSentEventWaitsToo) {
  for (const std::string action : {"raise", "send"}) {
    Rig rig(R"(<datamodel><game:event name="jump" buffer="2s"/></datamodel>
      <state id="Air"><onentry><)" +
            action + R"( event="jump"/></onentry>
        <transition game:after="1s" target="Ground"/></state>
      <state id="Ground"><transition event="jump"><log label="jumped"/></transition></state>)");
    rig.start();
    EXPECT_EQ(rig.step(1.0), "-Air +Ground jumped") << action;
  }
}

}  // namespace
}  // namespace strata::test
