// Behaviours, and when their hooks run.
#include <gtest/gtest.h>

#include <string>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

constexpr const char* hooked_chart = R"(
  <parallel id="P">
    <transition event="bubble"><log label="P took it"/></transition>
    <state id="L">
      <state id="A"><transition event="go" target="B"/><transition event="mine"/></state>
      <state id="B"><transition game:after="1s" target="C"/></state>
      <state id="C"/>
    </state>
    <state id="R"/>
  </parallel>)";

void trace_frames(Rig& rig) {
  for (const std::string name : {"R", "C", "B", "A", "L", "P"}) {
    rig.bind.on_step(name, [name](Actor& actor, float) { actor.trace.add("step:" + name); });
    rig.bind.on_update(name, [name](Actor& actor, float) { actor.trace.add("update:" + name); });
  }
}

TEST(Hooks, StepAndUpdateVisitActiveStatesInDocumentOrder) {
  Rig rig(hooked_chart);
  trace_frames(rig);
  rig.start();
  EXPECT_EQ(rig.step(0.5), "step:P step:L step:A step:R");
  EXPECT_EQ(rig.update(0.5), "update:P update:L update:A update:R");
  EXPECT_EQ(rig.machine().time(), Duration(0.5));
}

TEST(Hooks, ATimerSplitsAStepBetweenTheStatesOnEitherSide) {
  Rig rig(hooked_chart);
  trace_frames(rig);
  rig.start();
  rig.send("go");
  EXPECT_EQ(rig.step(2.0), "step:P step:L step:B step:R -B +C step:P step:L step:C step:R");
}

TEST(Hooks, WhatTheySendIsHandledAfterAllOfThemAndNobodyRunsTwice) {
  Rig rig(hooked_chart);
  trace_frames(rig);
  const auto send_go = [](Actor&, float, Context& context) {
    EXPECT_FALSE(context.event());
    context.send("go");
  };
  rig.bind.on_step("L", send_go).on_update("L", send_go);
  rig.start();
  EXPECT_EQ(rig.step(0.1), "step:P step:L step:A step:R -A +B");
  rig.stop();
  rig.start();
  EXPECT_EQ(rig.update(0.1), "update:P update:L update:A update:R -A +B");
}

void add_handler(Rig& rig, const std::string& state, Response response) {
  rig.bind.on_handle(state, [=](Actor& actor, const Event& event) {
    actor.trace.add(state + ':' + std::string(event.name()));
    return response;
  });
}

TEST(Hooks, HandleRunsWhenNoTransitionMatchedAndPassBubbles) {
  Rig rig(hooked_chart);
  for (const char* state : {"A", "L", "P"}) add_handler(rig, state, Response::pass);
  rig.start();
  EXPECT_EQ(rig.send("other"), "A:other L:other P:other");
  EXPECT_EQ(rig.send("bubble"), "A:bubble L:bubble P took it");
  EXPECT_EQ(rig.send("mine"), "P:mine") << "it bubbles from the other region";
  EXPECT_EQ(rig.step(0.1), "");
}

TEST(Hooks, HandledStopsBubblingInItsRegionOnly) {
  Rig rig(hooked_chart);
  add_handler(rig, "A", Response::handled);
  add_handler(rig, "L", Response::pass);
  rig.bind.on_handle("R", [](Actor& actor, const Event&) {
    return actor.flag ? Response::handled : Response::pass;
  });
  rig.start();
  EXPECT_EQ(rig.send("bubble"), "A:bubble P took it");
  rig.actor.flag = true;
  EXPECT_EQ(rig.send("bubble"), "A:bubble");
}

struct EveryHook {
  static void enter(Actor& actor) { actor.trace.add("enter"); }
  static void exit(Actor& actor, Context& context) {
    actor.trace.add("exit after " + to_string(context.time_in("A").seconds()));
  }
  static void step(Actor& actor, float dt) { actor.trace.add("step " + to_string(dt)); }
  static void update(Actor& actor, float dt, Context& /*context*/) {
    actor.trace.add("update " + to_string(dt));
  }
  static Response handle(Actor& actor, const Event& event) {
    actor.trace.add(event.name());
    return Response::handled;
  }
};

TEST(Hooks, BehaviourSuppliesAnyOfThemAndTheyRunInTheOrderBound) {
  Rig rig(R"(<state id="A" game:behaviour="Every"/>)");
  rig.bind.behaviour<EveryHook>("Every");
  rig.bind.on_enter("A", [](Actor& actor) { actor.trace.add("last"); });
  EXPECT_EQ(rig.start(), "+A enter last");
  EXPECT_EQ(rig.step(0.5F), "step 0.5");
  EXPECT_EQ(rig.update(0.25F), "update 0.25");
  EXPECT_EQ(rig.send("poke"), "poke");
  EXPECT_EQ(rig.stop(), "-A exit after 0.5");
}

struct VisitCounter {
  void enter(Actor& actor) { actor.trace.add(std::to_string(++visits)); }
  int visits = 0;
};

TEST(Hooks, BehaviourDataIsPerMachineAndPerStateAndResetByARestart) {
  Bindings<Actor> bind;
  bind.behaviour("Counted", VisitCounter{10});
  const Program<Actor> program = value_of(bind.link(chart_of(R"(
    <state id="A" game:behaviour="Counted"><transition event="go" target="B"/></state>
    <state id="B" game:behaviour="Counted"><transition event="go" target="A"/></state>)")));
  Actor actor;
  Machine<Actor> first(program);
  first.start(actor);
  for (int turn = 0; turn < 3; ++turn) first.send(actor, "go");
  EXPECT_EQ(actor.trace.take(), "11 11 12 12");
  Machine<Actor>(program).start(actor);
  first.stop(actor);
  first.start(actor);
  EXPECT_EQ(actor.trace.take(), "11 11");
}

TEST(Hooks, ContextReadsAndSetsTheMachine) {
  Rig rig(R"(
    <datamodel><data id="n" expr="1"/></datamodel>
    <state id="A"><transition event="go" target="B"/></state>
    <state id="B"><transition cond="n == 2" target="C"/></state>
    <state id="C"/>)");
  rig.bind.on_exit(
      "A", [](Actor&, Context& context) { EXPECT_EQ(joined(context.view().leaves()), "A"); });
  rig.bind.on_enter("B", [&](Actor&, Context& context) {
    EXPECT_TRUE(context.active("B") && rig.machine().active("B"));
    EXPECT_FALSE(context.active("A") || rig.machine().active("A"));
    EXPECT_EQ(context.get("n"), Value(1));
    EXPECT_EQ(context.set("n", 2), Outcome::ok);
  });
  rig.start();
  EXPECT_EQ(rig.send("go"), "-A +B -B +C");
}

struct Doomed {
  void enter(Actor& /*actor*/, Context& context) {
    machine->reset();
    touched = true;
    context.send("go");
    context.stop();
  }
  std::optional<Machine<Actor>>* machine = nullptr;
  bool touched = false;
};

TEST(Hooks, BehaviourDataAndContextOutlastAMachineThatTheHookDestroys) {
  Rig rig(R"(<state id="A"><transition event="go" target="A"/></state>)");
  std::optional<Machine<Actor>> machine;
  rig.bind.behaviour("A", Doomed{&machine});
  machine.emplace(value_of(rig.bind.link(rig.chart, rig.options)));
  EXPECT_EQ(rig.report(machine->start(rig.actor)), "+A");
}

}  // namespace
}  // namespace strata::test
