// Which transition is taken, and what it exits and enters.
#include <gtest/gtest.h>

#include <string>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

constexpr const char* nested_chart = R"(
  <state id="P">
    <transition event="external" target="B"/>
    <transition event="internal" type="internal" target="B"/>
    <transition event="internal_out" type="internal" target="Q"/>
    <transition event="internal_self" type="internal" target="P"/>
    <transition event="shared" target="Q"/>
    <state id="A">
      <transition event="shared" target="B"/>
      <transition event="self" target="A"/>
      <transition event="up" target="P"/>
      <transition event="stay"><log label="stayed"/></transition>
      <transition event="deep" target="Y"><log label="on the way"/></transition>
    </state>
    <state id="B"/>
  </state>
  <state id="Q"><state id="R"/><state id="S"><state id="X"/><state id="Y"/></state></state>)";

std::string first_reaction_to(const char* event) {
  Rig rig(nested_chart);
  EXPECT_EQ(rig.start(), "+P +A");
  return rig.send(event);
}

TEST(Transitions, ExitThenActThenEnterWithoutVisitingDefaultChildren) {
  EXPECT_EQ(first_reaction_to("deep"), "-A -P on the way +Q +S +Y");
}

TEST(Transitions, ExternalOneLeavesItsSource) {
  EXPECT_EQ(first_reaction_to("external"), "-A -P +P +B");
  EXPECT_EQ(first_reaction_to("self"), "-A +A");
  EXPECT_EQ(first_reaction_to("up"), "-A -P +P +A");
}

TEST(Transitions, InternalOneStaysInItsSourceOnlyForDescendants) {
  EXPECT_EQ(first_reaction_to("internal"), "-A +B");
  EXPECT_EQ(first_reaction_to("internal_out"), "-A -P +Q +R");
  EXPECT_EQ(first_reaction_to("internal_self"), "-A -P +P +A");
}

TEST(Transitions, TargetlessOneOnlyActs) { EXPECT_EQ(first_reaction_to("stay"), "stayed"); }

TEST(Transitions, EventThatNothingTakesIsDropped) { EXPECT_EQ(first_reaction_to("other"), ""); }

TEST(Transitions, OneThatChangesNothingHidesTheEventOnlyInItsOwnState) {
  Bindings<Actor> bind;
  Machine<Actor> machine(value_of(bind.link(chart_of(R"(
    <state id="P"><transition event="hit" target="Hurt"/>
      <state id="Safe"><transition event="hit"/><transition event="drop" target="Open"/></state>
      <state id="Open"/></state>
    <state id="Hurt"/>)"))));
  Actor actor;
  machine.start(actor);
  const EventId hit = machine.view(actor).chart().event("hit");
  for (int time = 0; time < 4; ++time) machine.send(actor, hit);
  EXPECT_EQ(joined(machine.leaves()), "Safe");
  machine.send(actor, "drop");
  machine.send(actor, hit);
  EXPECT_EQ(joined(machine.leaves()), "Hurt");
}

TEST(Transitions, AnIgnoredEventHidesNoneOfManyOthers) {
  constexpr std::size_t count = 100;
  std::string names;
  for (std::size_t at = 0; at < count; ++at) names += numbered("e# ", at);
  for (std::size_t wanted = 0; wanted < count; ++wanted) {
    Rig rig("<state id='Other'><transition event='" + names +
            "'/><transition target='A'/></state>" +
            numbered("<state id='A'><transition event='e#' target='B'/></state><state id='B'/>",
                     wanted));
    rig.start();
    const auto send = [&](std::size_t at) {
      return rig.report(rig.machine().send(rig.actor, rig.chart.event(numbered("e#", at))));
    };
    for (std::size_t at = 0; at < 2 * count; ++at)
      ASSERT_EQ(at % count == wanted ? "" : send(at % count), "");
    ASSERT_EQ(send(wanted), "-A +B") << wanted;
  }
}

TEST(Transitions, DeepestStateGoesFirstAndThenEventsBubble) {
  Rig rig(nested_chart);
  rig.start();
  EXPECT_EQ(rig.send("shared"), "-A +B");
  EXPECT_EQ(rig.send("shared"), "-B -P +Q +R");
}

TEST(Transitions, FirstEnabledOneInDocumentOrderWins) {
  Rig rig(R"(
    <datamodel><data id="n" expr="0"/></datamodel>
    <state id="P">
      <transition event="go"><log label="parent"/></transition>
      <state id="A">
        <transition event="go" cond="n > 1"><log label="first"/></transition>
        <transition event="go" cond="n > 0"><log label="second"/></transition>
      </state>
    </state>)");
  rig.start();
  EXPECT_EQ(rig.send("go"), "parent");
  rig.set("n", 1);
  EXPECT_EQ(rig.send("go"), "second");
  rig.set("n", 2);
  EXPECT_EQ(rig.send("go"), "first");
}

constexpr const char* eventless_chart = R"(
  <datamodel><data id="ready" expr="false"/></datamodel>
  <state id="A">
    <transition cond="ready" target="B"/>
    <transition event="go" target="D"/>
  </state>
  <state id="B"><transition target="C"/></state>
  <state id="C"/>
  <state id="D"/>)";

TEST(Transitions, EventlessOnesChainInAStepButNotInSetOrUpdate) {
  Rig rig(eventless_chart);
  rig.start();
  EXPECT_EQ(rig.set("ready", true), "");
  EXPECT_EQ(rig.update(0.01), "");
  EXPECT_EQ(rig.step(0.0), "-A +B -B +C");
}

TEST(Transitions, EventlessOnesAreCheckedEvenAfterAnEventThatNothingTook) {
  Rig rig(eventless_chart);
  rig.start();
  rig.set("ready", true);
  EXPECT_EQ(rig.send("other"), "-A +B -B +C");
}

TEST(Transitions, SentEventGoesBeforeAnEventlessOneThatTheGameEnabled) {
  Rig rig(eventless_chart);
  rig.start();
  rig.set("ready", true);
  EXPECT_EQ(rig.send("go"), "-A +D");
}

TEST(Transitions, InitialStateIsTheFirstChildUnlessNamed) {
  Rig rig(R"(
    <state id="Skipped"/>
    <state id="P" initial="C">
      <state id="A"/>
      <state id="Q"><state id="B"/><state id="C"><state id="D"/><state id="E"/></state></state>
    </state>)",
          R"(initial="P")");
  EXPECT_EQ(rig.start(), "+P +Q +C +D");
}

TEST(Transitions, InitialElementActsAfterItsParentAndOnlyByDefault) {
  Rig rig(R"(
    <state id="P">
      <initial><transition target="B"><log label="initial"/></transition></initial>
      <onentry><log label="entry"/></onentry>
      <transition event="direct" target="B"/>
      <state id="A"/><state id="B"/>
    </state>)");
  EXPECT_EQ(rig.start(), "entry +P initial +B");
  EXPECT_EQ(rig.send("direct"), "-B -P entry +P +B");
}

TEST(Transitions, NullDataModelHasIn) {
  Rig rig(R"xml(
    <parallel id="P">
      <state id="L">
        <state id="A"><transition cond="In('Y')" target="B"/></state><state id="B"/>
      </state>
      <state id="R"><state id="X"><transition event="go" target="Y"/></state><state id="Y"/></state>
    </parallel>)xml",
          R"(datamodel="null")");
  EXPECT_EQ(rig.start(), "+P +L +A +R +X");
  EXPECT_EQ(rig.send("go"), "-X +Y -A +B");
}

}  // namespace
}  // namespace strata::test
