// Run to completion: when queued events are taken, and what they carry.
#include <gtest/gtest.h>

#include <cstddef>
#include <optional>
#include <string>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

constexpr const char* relay_chart = R"(
  <state id="A"><transition event="one" target="P"/></state>
  <state id="P">
    <state id="B"><transition event="two" target="C"/></state>
    <state id="C"><transition event="three" target="D"/></state>
    <state id="D"/>
  </state>)";

TEST(Queue, EventsFromAHookWaitForTheStepToEnd) {
  Rig rig(relay_chart);
  rig.bind.on_exit("A", [](Actor&, Context& context) { context.send("two"); });
  rig.bind.on_enter("P", [&](Actor& actor) {
    EXPECT_EQ(rig.machine().send(actor, rig.chart.event("three")), Outcome::ok);
    actor.trace.add("sent");
  });
  rig.start();
  EXPECT_EQ(rig.send("one"), "-A +P sent +B -B +C -C +D");
}

TEST(Queue, EventsSentBeforeTheStartAreTakenAfterItInOrder) {
  Rig rig(relay_chart);
  EXPECT_EQ(rig.send("one"), "");
  EXPECT_EQ(rig.report(rig.machine().send(rig.actor, rig.chart.event("two"))), "");
  EXPECT_EQ(rig.start(), "+A -A +P +B -B +C");
}

TEST(Queue, EventlessThenRaisedThenSentByAHook) {
  Rig rig(R"(
    <state id="P">
      <transition event="*"><log expr="_event.name"/></transition>
      <state id="A"><onexit><raise event="raised"/></onexit><transition target="B"/></state>
      <state id="B"><transition target="C"/></state>
      <state id="C"/>
    </state>)");
  rig.bind.on_enter("P", [](Actor&, Context& context) { context.send("sent"); });
  EXPECT_EQ(rig.start(), "+P +A -A +B -B +C raised sent");
}

constexpr const char* payload_chart = R"(
  <state id="A"><transition event="hit" target="B"/></state>
  <state id="B"><transition target="C"/></state>
  <state id="C"><onentry><log expr="_event.data.by"/></onentry></state>)";

TEST(Queue, PayloadLastsThroughEntryHooksAndEventlessTransitions) {
  Rig rig(payload_chart);
  const auto read = [](Actor& actor, Context& context) {
    actor.trace.add(std::string(context.event().name()) + ':' + to_string(context.event()["n"]));
  };
  rig.bind.on_exit("A", read).on_enter("B", read).on_enter("C", read);
  rig.start();
  EXPECT_EQ(rig.send("hit", {{"n", 3}, {"by", "spikes"}}), "-A hit:3 +B hit:3 -B spikes +C hit:3");
}

TEST(Queue, AnEnumInAPayloadIsItsNumber) {
  enum class Element : std::uint8_t { fire, ice = 200 };
  Rig rig(payload_chart);
  rig.bind.on_enter("B", [](Actor& actor, Context& context) {
    EXPECT_EQ(context.event()["n"].type(), Type::integer);
    actor.trace.add(to_string(context.event()["n"]));
  });
  rig.start();
  EXPECT_EQ(rig.send("hit", {{"n", Element::ice}, {"by", "spikes"}}), "-A +B 200 -B spikes +C");
}

TEST(Queue, QueuedPayloadIsACopy) {
  Rig rig(payload_chart);
  std::string name = "hit.from.a.name.too.long.for.a.short.string";
  std::string by = "a text that is too long for a short string";
  rig.send(name, {{"by", by}});
  name.assign(name.size(), 'x');
  by.assign(by.size(), 'x');
  EXPECT_EQ(rig.start(), "+A -A +B -B a text that is too long for a short string +C");
}

TEST(Queue, PayloadSurvivesAHookThatSendsManyMore) {
  Rig rig(payload_chart);
  rig.bind.on_enter("B", [](Actor& actor, Context& context) {
    const Value by = context.event()["by"];
    for (int copy = 0; copy < 200; ++copy) context.send("echo", {{"by", by}});
    actor.trace.add(by.text());
  });
  rig.start();
  EXPECT_EQ(rig.send("hit", {{"by", "lava"}}), "-A +B lava -B lava +C");
}

TEST(Queue, EventDescribesItself) {
  Rig rig(R"(<state id="A"><transition event="hit"><raise event="ouch"/></transition>
             <transition event="ouch" target="A"/></state>)");
  rig.bind.on_handle("A", [&](Actor& actor, const Event& event) {
    EXPECT_TRUE(event.from_game());
    EXPECT_EQ(event["absent"].type(), Type::none);
    for (const Field& field : event.fields())
      actor.trace.add(std::string(field.name) + ':' + std::string(type_name(field.value.type())));
    return Response::pass;
  });
  rig.bind.on_exit("A", [&](Actor&, Context& context) {
    EXPECT_FALSE(context.event().from_game());
    EXPECT_TRUE(context.event() == rig.chart.event("ouch"));
    EXPECT_TRUE(context.event().fields().empty());
  });
  rig.start();
  EXPECT_EQ(rig.send("other", {{"a", true}, {"b", 1}, {"c", 1.5}, {"d", "text"}}),
            "a:bool b:int c:float d:string");
  EXPECT_EQ(rig.send("hit", {{"damage", 1}}), "-A +A");
}

TEST(Queue, PayloadDoesNotLeakIntoTheNextEvent) {
  Rig rig(
      R"(<state id="A"><transition event="e"><log expr="_event.data.n"/></transition></state>)");
  rig.start();
  EXPECT_EQ(rig.send("e", {{"n", 1}}), "1");
  EXPECT_EQ(rig.report(rig.machine().send(rig.actor, rig.chart.event("e"))), "!error.execution");
}

TEST(Queue, HookMayDriveAnotherMachineOfTheSameProgram) {
  Rig rig(relay_chart);
  Actor friend_actor;
  std::optional<Machine<Actor>> other;
  rig.bind.on_exit("A", [&](Actor& actor) {
    if (&actor == &friend_actor) return;
    for (const char* event : {"one", "two"}) other->send(friend_actor, event);
  });
  for (const std::size_t cache_bytes : {std::size_t{0}, rig.options.cache_bytes}) {
    rig.options.cache_bytes = cache_bytes;
    const Program<Actor> program = value_of(rig.bind.link(rig.chart, rig.options));
    other.emplace(program).start(friend_actor);
    Machine<Actor> machine(program);
    machine.start(rig.actor);
    EXPECT_EQ(rig.report(machine.send(rig.actor, "one")), "+A -A +P +B");
    EXPECT_EQ(friend_actor.trace.take(), "+A -A +P +B -B +C");
  }
}

TEST(Queue, EventSentDuringEvaluateKeepsItsTurn) {
  Rig rig(R"(<datamodel><game:function name="poke" returns="bool"/></datamodel>)" +
          std::string(relay_chart));
  rig.bind.function("poke",
                    [](Actor&, Context& context) { return context.send("one") == Outcome::ok; });
  rig.start();
  rig.machine().evaluate(rig.actor, value_of(compile_expression(rig.chart, "poke()")));
  EXPECT_EQ(rig.send("two"), "-A +P +B -B +C");
}

TEST(Queue, EventSentToAStoppedMachineIsDropped) {
  Rig rig(relay_chart);
  rig.start();
  rig.stop();
  EXPECT_EQ(rig.send("one"), "");
  EXPECT_EQ(rig.start(), "+A");
}

}  // namespace
}  // namespace strata::test
