// Game time: steps, durations, delayed sends and time in a state.
#include <gtest/gtest.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

/// A state that runs `actions` on entry, and logs each event with its time.
std::string timed_log(const std::string& actions) {
  return R"(<datamodel><data id="n" expr="1"/><data id="ticket" expr="''"/></datamodel>
    <state id="A">
      <onentry>)" +
         actions + R"xml(</onentry>
      <transition event="cancel"><cancel sendidexpr="_event.data.id"/></transition>
      <transition event="*"><log expr="_event.name + '@' + Elapsed('A')"/></transition>
    </state>)xml";
}

TEST(Clock, DelayedSendArrivesAtExactlyItsDelay) {
  Rig rig(timed_log(R"(<send event="ring" delay="100ms"/>)"));
  rig.start();
  EXPECT_EQ(rig.step(Duration::from_nanoseconds(99'999'999)), "");
  EXPECT_EQ(rig.update(1.0), "");
  EXPECT_EQ(rig.step(Duration::from_nanoseconds(1)), "ring@0.1");
  EXPECT_EQ(rig.step(10.0), "");
}

TEST(Clock, LongStepStopsAtEachTimerInOrder) {
  Rig rig(timed_log(R"(<send event="d" delay="3s"/><send event="b" delayexpr="n + 's'"/>
                       <send event="c" delay="1s"/><send event="a" delayexpr="n / 2"/>)"));
  rig.start();
  EXPECT_EQ(rig.step(60.0), "a@0.5 b@1 c@1 d@3");
  EXPECT_EQ(rig.machine().time(), Duration(60.0));
}

TEST(Clock, TimerSetByATimerCountsFromThatInstant) {
  Rig rig(R"(<state id="A"><onentry><send event="tick" delay="300ms"/></onentry>
             <transition event="tick" target="A"/></state>)");
  rig.start();
  EXPECT_EQ(rig.step(1.0), "-A +A -A +A -A +A");
  EXPECT_EQ(rig.view().next_timer(), Duration(0.2));
}

TEST(Clock, CancelRemovesEverySendOfThatIdAndNoOther) {
  Rig rig(timed_log(R"(<send event="a" id="x" delay="1s"/><send event="b" id="y" delay="2s"/>
                       <send event="c" idlocation="ticket" delay="3s"/><send event="d" delay="4s"/>)"));
  rig.start();
  for (const std::string& id : {std::string("x"), std::string("unknown"), rig.get("ticket")})
    EXPECT_EQ(rig.send("cancel", {{"id", id}}), "");
  EXPECT_EQ(rig.step(5.0), "b@2 d@4");
}

TEST(Clock, DelayedSendOutlivesItsStateAndKeepsItsPayload) {
  Rig rig(R"(
    <datamodel><data id="n" expr="1"/></datamodel>
    <state id="A">
      <onentry><send event="e" delay="1s" namelist="n"><param name="twice" expr="n * 2"/></send>
      </onentry>
      <transition target="B"><assign location="n" expr="50"/></transition>
    </state>
    <state id="B">
      <transition event="e"><log expr="_event.data.n"/><log expr="_event.data.twice"/></transition>
    </state>)");
  rig.start();
  EXPECT_EQ(rig.step(1.0), "1 2");
}

TEST(Clock, InvalidStepIsRefusedAndChangesNothing) {
  Rig rig(timed_log(R"(<send event="ring" delay="1s"/>)"));
  const auto hook = [](Actor& actor, float) { actor.trace.add("hook"); };
  rig.bind.on_step("A", hook).on_update("A", hook);
  rig.start();
  rig.step(0.25);
  using Limits = std::numeric_limits<double>;
  for (const double dt : {-0.001, -1e-12, Limits::quiet_NaN(), Limits::infinity(), 1e30}) {
    EXPECT_EQ(rig.step(dt), "!misuse (refused)") << dt;
    EXPECT_EQ(rig.step(static_cast<float>(dt)), "!misuse (refused)") << dt;
    EXPECT_EQ(rig.update(dt), "!misuse (refused)") << dt;
  }
  EXPECT_EQ(rig.machine().time(), Duration(0.25));
  EXPECT_EQ(rig.step(0.75), "hook ring@1");
}

TEST(Clock, CannotOverflow) {
  Rig rig(timed_log(""));
  rig.start();
  const Duration ages = Duration::from_nanoseconds(Duration::max_nanoseconds);
  EXPECT_EQ(rig.step(ages), "");
  EXPECT_EQ(rig.step(ages), "!misuse (refused)");
  EXPECT_EQ(rig.machine().time(), ages);
}

TEST(Clock, DurationsConvertExactly) {
  EXPECT_EQ(Duration(0.7F).nanoseconds(), 700'000'000);
  EXPECT_EQ(Duration(0.1).nanoseconds(), 100'000'000);
  EXPECT_EQ(Duration(std::chrono::milliseconds(16)).nanoseconds(), 16'000'000);
  EXPECT_FALSE(Duration(std::chrono::seconds(-1)).valid());
}

TEST(Clock, TimeInAStateRestartsOnEntryAndIsZeroOutside) {
  Rig rig(R"(
    <state id="P">
      <state id="A"><transition event="go" target="B"/></state>
      <state id="B"><transition event="go" target="B"/><transition event="stay"/></state>
    </state>)");
  rig.start();
  rig.step(1.0);
  for (const char* event : {"go", "go", "stay"}) {
    rig.send(event);
    rig.step(0.25);
  }
  EXPECT_EQ(rig.machine().time_in("P"), Duration(1.75));
  EXPECT_EQ(rig.machine().time_in("B"), Duration(0.5));
  EXPECT_EQ(rig.machine().time_in("A"), Duration());
}

TEST(Clock, TimeInStartsAgainInEveryOneOfManyRegions) {
  std::string regions;
  for (int at = 0; at < 40; ++at) regions += "<state id='R" + std::to_string(at) + "'/>";
  Rig rig("<parallel id='P'><transition event='go' target='P'/>" + regions + "</parallel>");
  rig.start();
  rig.step(1.0);
  rig.send("go");
  rig.step(0.25);
  for (const char* state : {"P", "R0", "R39"})
    EXPECT_EQ(rig.machine().time_in(state), Duration(0.25)) << state;
}

TEST(Clock, ElapsedIsReadableOnExitAndZeroWhenInactive) {
  Rig rig(R"xml(
    <state id="A">
      <onexit><log expr="Elapsed('A')"/><log expr="Elapsed('B')"/></onexit>
      <transition cond="Elapsed('A') >= 1" target="B"/>
    </state>
    <state id="B"><onentry><log expr="Elapsed('A')"/></onentry></state>)xml");
  rig.start();
  EXPECT_EQ(rig.step(0.75), "");
  EXPECT_EQ(rig.step(0.75), "-A 1.5 0 0 +B");
}

TEST(Clock, ViewListsEveryKindOfTimerSoonestFirst) {
  Rig rig(R"(
    <datamodel>
      <game:event name="go"/><game:event name="ring"/><game:event name="jump" buffer="2s"/>
    </datamodel>
    <state id="A"><transition event="go" game:cooldown="4s" target="B"/></state>
    <state id="B">
      <onentry><send event="ring" id="bell" delay="1s"/></onentry>
      <transition game:after="3s" target="A"/>
    </state>)");
  rig.start();
  EXPECT_FALSE(rig.view().next_timer().valid());
  rig.send("go");
  rig.send("jump");
  rig.step(0.5);
  const std::vector<Timer> timers = rig.view().timers();
  const std::array kinds{TimerKind::send, TimerKind::buffer, TimerKind::after, TimerKind::cooldown};
  ASSERT_EQ(timers.size(), kinds.size());
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    EXPECT_EQ(timers[i].kind, kinds[i]);
    EXPECT_EQ(timers[i].total.seconds(), static_cast<double>(i) + 1);
    EXPECT_EQ(timers[i].remaining.seconds(), static_cast<double>(i) + 0.5);
  }
  EXPECT_EQ(timers[0].event + ' ' + timers[0].id + ' ' + timers[1].event, "ring bell jump");
  EXPECT_EQ(rig.chart.transition_info(timers[2].transition).after, "3s");
  EXPECT_EQ(rig.chart.transition_info(timers[3].transition).cooldown, "4s");
  EXPECT_EQ(rig.view().next_timer(), Duration(0.5));
}

}  // namespace
}  // namespace strata::test
