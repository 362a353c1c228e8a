// Starting, stopping, moving and destroying a machine between calls.
#include <gtest/gtest.h>

#include <memory>
#include <utility>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

static_assert(sizeof(Machine<Actor>) <= 72);
static_assert(std::is_nothrow_move_constructible_v<Machine<Actor>>);
static_assert(std::is_nothrow_move_assignable_v<Machine<Actor>>);

constexpr const char* ticking_chart = R"(
  <datamodel><data id="n" expr="1"/></datamodel>
  <parallel id="P">
    <onexit><log label="bye"/><raise event="ring"/></onexit>
    <state id="L">
      <state id="A">
        <onentry><send event="ring" delay="1s"/></onentry>
        <transition event="ring" target="B"><log expr="n"/></transition>
      </state>
      <state id="B"/>
    </state>
    <state id="R"/>
  </parallel>)";

TEST(Lifetime, StopExitsOnceInnermostFirst) {
  Rig rig(ticking_chart);
  EXPECT_EQ(rig.stop(), "");
  rig.start();
  EXPECT_EQ(rig.machine().status(), MachineStatus::running);
  EXPECT_EQ(rig.stop(), "-R -A -L -P bye");
  EXPECT_EQ(rig.stop(), "");
  EXPECT_EQ(rig.machine().status(), MachineStatus::stopped);
  EXPECT_EQ(rig.leaves(), "");
  EXPECT_EQ(rig.step(2.0), "");
}

TEST(Lifetime, NothingRunsBeforeTheStart) {
  Rig rig(ticking_chart);
  EXPECT_EQ(rig.machine().status(), MachineStatus::unstarted);
  EXPECT_FALSE(rig.machine().active("P"));
  EXPECT_TRUE(rig.view().timers().empty());
  EXPECT_EQ(rig.set("n", 2), "!misuse (refused)");
  EXPECT_EQ(rig.step(1.0), "!misuse (refused)");
  EXPECT_EQ(rig.machine().time(), Duration());
}

TEST(Lifetime, SecondStartIsRefused) {
  Rig rig(ticking_chart);
  rig.start();
  EXPECT_EQ(rig.start(), "!misuse (refused)");
  EXPECT_EQ(rig.leaves(), "A R");
}

TEST(Lifetime, RestartForgetsVariablesTimersAndTime) {
  Rig rig(ticking_chart);
  rig.start();
  rig.set("n", 5);
  rig.step(0.75);
  rig.stop();
  EXPECT_EQ(rig.start(), "+P +L +A +R");
  EXPECT_EQ(rig.machine().time(), Duration());
  EXPECT_EQ(rig.step(0.75), "");
  EXPECT_EQ(rig.step(0.25), "-A 1 +B");
}

TEST(Lifetime, MovingChangesNothingAndDestroyingCallsNothing) {
  Rig rig(ticking_chart);
  rig.start();
  rig.set("n", 5);
  {
    Machine<Actor> moved(std::move(rig.machine()));
    Machine<Actor> replaced(value_of(rig.bind.link(rig.chart, rig.options)));
    Actor other;
    replaced.start(other);
    other.trace.take();
    replaced = std::move(moved);
    EXPECT_EQ(other.trace.take(), "");
    EXPECT_EQ(rig.report(replaced.step(rig.actor, 1.0)), "-A 5 +B");
  }
  EXPECT_EQ(rig.actor.trace.take(), "");
}

TEST(Lifetime, MachineKeepsItsProgramAndChartAliveAndNotItsObject) {
  Machine<Actor> machine = [] {
    Bindings<Actor> bind;
    const Chart chart = chart_of(R"(<state id="A"><transition event="go" target="A"/></state>)");
    trace_states(bind, chart);
    return Machine<Actor>(value_of(bind.link(chart)));
  }();
  machine.start(*std::make_unique<Actor>());
  Actor successor;
  machine.send(successor, "go");
  EXPECT_EQ(successor.trace.take(), "-A +A");
}

TEST(Lifetime, StepFromACallbackIsRefused) {
  Rig rig(R"(<state id="A"/>)");
  rig.bind.on_enter("A", [&](Actor& actor) {
    EXPECT_EQ(rig.machine().step(actor, 1.0), Outcome::refused);
    EXPECT_EQ(rig.machine().update(actor, 1.0), Outcome::refused);
    EXPECT_EQ(rig.machine().start(actor), Outcome::refused);
  });
  EXPECT_EQ(rig.start(), "+A !misuse !misuse !misuse");
}

TEST(Lifetime, StopFromAContextExitsOnlyWhatWasEnteredAndDropsTheQueue) {
  Rig rig(ticking_chart);
  rig.bind.on_enter("L", [](Actor& actor, Context& context) {
    if (std::exchange(actor.flag, true)) return;
    context.send("ring");
    context.stop();
    actor.trace.add("stopped");
  });
  EXPECT_EQ(rig.start(), "+P +L -L -P bye stopped");
  EXPECT_EQ(rig.start(), "+P +L +A +R");
}

TEST(Lifetime, SecondStopRunsNoExitHookOfAStateWhoseEnterHookNeverRan) {
  Rig rig(R"(
    <datamodel><game:function name="die"/></datamodel>
    <parallel id="P">
      <state id="L">
        <state id="A"><transition event="go" target="B"/></state>
        <state id="B"><onentry><script>die()</script></onentry></state>
      </state>
      <state id="R"/>
    </parallel>)");
  const auto stop = [](Actor&, Context& context) { context.stop(); };
  rig.bind.function("die", stop).on_exit("R", stop);
  rig.start();
  EXPECT_EQ(rig.send("go"), "-A -R -L -P");
}

}  // namespace
}  // namespace strata::test
