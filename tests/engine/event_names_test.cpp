// Descriptors, ids and declarations of events.
#include <gmock/gmock.h>

#include <string>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

using testing::HasSubstr;

bool descriptor_matches(const std::string& descriptor, const char* event) {
  Rig rig(R"(<state id="A"><transition event=")" + descriptor + R"(" target="A"/></state>)");
  rig.start();
  return rig.send(event) == "-A +A";
}

TEST(EventNames, DescriptorMatchesWholeTokens) {
  for (const char* descriptor : {"hit.fire", "hit.fire.", "hit.fire.*", "other  hit.fire"}) {
    SCOPED_TRACE(descriptor);
    for (const char* event : {"hit.fire", "hit.fire.big", "hit.fire.big.blue"})
      EXPECT_TRUE(descriptor_matches(descriptor, event)) << event;
    for (const char* event : {"hit", "hit.fireball", "hit.ice", "Hit.fire", "fire", "a.hit.fire"})
      EXPECT_FALSE(descriptor_matches(descriptor, event)) << event;
  }
}

TEST(EventNames, WildcardSeesTheRealName) {
  Rig rig(R"(<state id="A"><transition event="*"><log expr="_event.name"/></transition></state>)");
  EXPECT_EQ(rig.start(), "+A");
  EXPECT_EQ(rig.step(1.0), "");
  EXPECT_EQ(rig.send("never.mentioned"), "never.mentioned");
  EXPECT_EQ(rig.send("другое"), "другое");
}

TEST(EventNames, DocumentOrderBeatsTheLongerDescriptor) {
  Rig rig(R"(
    <state id="A">
      <transition event="hit"><log label="short" expr="_event.name"/></transition>
      <transition event="hit.fire"><log label="long"/></transition>
    </state>)");
  rig.start();
  EXPECT_EQ(rig.send(rig.chart.event("hit.fire")), "short=hit.fire");
  EXPECT_EQ(rig.send("hit.ice"), "short=hit.ice");
}

constexpr const char* declaring_chart = R"(
  <datamodel><game:event name="jump"/><game:event name="hit" params="damage:int"/></datamodel>
  <state id="A">
    <transition event="jump"><log label="jumped"/></transition>
    <transition event="hit"><log expr="_event.data.damage"/></transition>
  </state>)";

TEST(EventNames, UndeclaredOneIsRefusedWithASuggestion) {
  Rig rig(declaring_chart);
  rig.start();
  EXPECT_EQ(rig.send("jmup"), "!misuse (refused)");
  EXPECT_THAT(rig.log.text(), HasSubstr("did you mean 'jump'?"));
  EXPECT_EQ(rig.send(""), "!misuse (refused)");
  EXPECT_EQ(rig.send("done.anything"), "");
}

TEST(EventNames, PayloadMustFitTheDeclaration) {
  Rig rig(declaring_chart);
  rig.start();
  EXPECT_EQ(rig.send("hit", {{"damage", 3}}), "3");
  EXPECT_EQ(rig.send("hit", {{"damage", 0.5}}), "!misuse (refused)");
  EXPECT_EQ(rig.send("hit", {{"damage", "much"}}), "!misuse (refused)");
  EXPECT_EQ(rig.send("hit", {{"damge", 3}}), "!misuse (refused)");
  EXPECT_EQ(rig.send("hit"), "!error.execution");
}

TEST(EventNames, IdFromAnotherChartNeverMeansAnotherName) {
  const Chart other = chart_of(R"(<state id="Z"><transition event="x y jump" target="A"/></state>
                                  <state id="A"/>)");
  Rig rig(declaring_chart);
  rig.start();
  EXPECT_EQ(rig.report(rig.machine().send(rig.actor, other.event("jump"))), "jumped");
  EXPECT_EQ(rig.report(rig.machine().send(rig.actor, other.event("x"))), "!misuse (refused)");
  EXPECT_EQ(rig.report(rig.machine().send(rig.actor, EventId())), "!misuse (refused)");
  EXPECT_TRUE(rig.machine().active(other.state("A")));
  EXPECT_FALSE(rig.machine().active(other.state("Z")));
}

TEST(EventNames, ProgramLogsANameThatTheChartLacks) {
  Rig rig(declaring_chart);
  const Program<Actor> program = value_of(rig.bind.link(rig.chart, rig.options));
  EXPECT_TRUE(program.event("jump"));
  EXPECT_TRUE(program.state("A"));
  EXPECT_FALSE(program.event("Jump"));
  EXPECT_FALSE(program.state("B"));
  EXPECT_FALSE(program.variable("hp"));
  EXPECT_EQ(rig.actor.trace.take(), "!misuse !misuse !misuse");
  EXPECT_THAT(rig.log.text(), HasSubstr("did you mean 'jump'?"));
}

}  // namespace
}  // namespace strata::test
