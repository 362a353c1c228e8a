// Invoked charts in the `game` data model.
#include <gmock/gmock.h>

#include <string>
#include <string_view>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string invoking(const std::string& attributes, const std::string& child,
                     const std::string& extras = {}) {
  return R"(<invoke id="kid" )" + attributes + '>' + extras + "<content>" + scxml(child) +
         "</content></invoke>";
}

/// A chart whose state A holds `content`, and is left and entered by "leave".
std::string host(const std::string& content, const std::string& data = {}) {
  return "<datamodel>" + data + R"(</datamodel><state id="A">)" + content + R"(
      <transition event="leave" target="Out"/></state>
    <state id="Out">
      <transition event="leave" target="A"/>
      <transition event="*"><log label="stray" expr="_event.name"/></transition>
    </state>)";
}

TEST(Invoke, ChildRunsOnItsParentsClockAndReturnsDonedata) {
  Rig rig(host(invoking("", R"(
    <datamodel><data id="prize" expr="1"/></datamodel>
    <state id="Work"><transition game:after="1s" target="End"/></state>
    <final id="End"><donedata><param name="gold" expr="prize * 2"/></donedata></final>)",
                        R"(<param name="prize" expr="21"/>)") +
               R"(
    <transition event="done.invoke.kid" target="Out">
      <log expr="_event.data.gold"/>
    </transition>)"));
  EXPECT_EQ(rig.start(), "+A +Work");
  EXPECT_EQ(rig.leaves(), "A");
  EXPECT_EQ(rig.view().next_timer(), Duration(1.0));
  EXPECT_EQ(rig.step(5.0), "-Work +End -End -A 42 +Out");
  EXPECT_EQ(rig.machine().time_in("Out"), Duration(4.0));
}

TEST(Invoke, LeavingCancelsTheChildAndAllThatItWouldSend) {
  Rig rig(host(invoking("", R"(
    <state id="Work">
      <onentry><send event="late" target="#_parent" delay="1s"/></onentry>
      <onexit><send event="parting" target="#_parent"/></onexit>
    </state>)")));
  rig.start();
  EXPECT_EQ(rig.send("leave"), "-A -Work +Out");
  EXPECT_EQ(rig.step(2.0), "");
  EXPECT_EQ(rig.send("leave"), "-Out +A +Work");
  EXPECT_EQ(rig.stop(), "-A -Work");
}

TEST(Invoke, StateThatIsOnlyPassedThroughInvokesNothing) {
  Rig rig(host(invoking("", R"(<state id="Work"/>)") + R"(<transition target="Out"/>)"));
  EXPECT_EQ(rig.start(), "+A -A +Out");
}

TEST(Invoke, ParentAndChildTalkAndFinalizeRunsFirst) {
  Rig rig(host(invoking("", R"(
    <state id="Work">
      <transition event="ask">
        <send event="answer" target="#_parent"><param name="n" expr="_event.data.n + 1"/></send>
      </transition>
    </state>)",
                        R"(<finalize><assign location="last" expr="_event.data.n"/></finalize>)") +
                   R"(
    <transition event="go"><send event="ask" target="#_kid"><param name="n" expr="4"/></send></transition>
    <transition event="answer" cond="last == 5"><log label="five"/></transition>)",
               R"(<data id="last" expr="0.0"/>)"));
  rig.start();
  EXPECT_EQ(rig.send("ask", {{"n", 4}}), "") << "nothing is forwarded unasked";
  EXPECT_EQ(rig.send("go"), "five");
}

TEST(Invoke, AutoforwardPassesOnEventsWithTheirPayload) {
  Rig rig(host(invoking(R"(autoforward="true")", R"(
    <state id="Work">
      <transition event="hit.fire"><log expr="_event.name + _event.data.n"/></transition>
    </state>)")));
  rig.start();
  EXPECT_EQ(rig.send("hit.fire.big", {{"n", 3}}), "hit.fire.big3");
}

TEST(Invoke, ChildIsSteppedAndItsContextIsItsOwn) {
  Rig rig(host(invoking("", R"(
    <state id="Work" game:behaviour="Worker"><transition event="tired" target="Nap"/></state>
    <state id="Nap"/>)")));
  rig.bind.on_step("A", [](Actor& actor, float) { actor.trace.add("parent"); });
  rig.bind.on_update("Worker", [](Actor& actor, float) { actor.trace.add("drawn"); });
  rig.bind.on_step("Worker", [](Actor& actor, float, Context& context) {
    actor.trace.add(joined(context.view().leaves()));
    context.send("tired");
  });
  rig.start();
  EXPECT_EQ(rig.update(0.1), "drawn");
  EXPECT_EQ(rig.step(0.1), "parent Work -Work +Nap");
}

TEST(Invoke, BoundVariablesAreSharedAndOthersAreNot) {
  const std::string data = R"(<data id="count" expr="1"/><data id="own" expr="1"/>)";
  Rig rig(host("<onentry><script>count = 10; own = 10</script></onentry>" +
                   invoking("", "<datamodel>" + data + R"(<data id="speed" expr="2.5"/></datamodel>
    <state id="Work"><onentry><script>count += 1; own += 1</script><log expr="own"/></onentry></state>)"),
               data));
  rig.bind.variable("count", &Actor::count).variable("speed", &Actor::speed);
  EXPECT_EQ(rig.start(), "+A 2 +Work");
  EXPECT_EQ(rig.actor.count, 11);
  EXPECT_EQ(rig.actor.speed, 2.5);
  EXPECT_EQ(rig.get("own"), "10");
}

TEST(Invoke, ABindingByIdServesEveryChartThatHasTheState) {
  Rig rig(host(invoking("", R"(<state id="A"><state id="Inner"/></state>)")));
  EXPECT_EQ(rig.start(), "+A +A +Inner");
}

TEST(Invoke, TimersOfParentAndChildInterleave) {
  Rig rig(host(
      invoking("", R"(<state id="Work"><transition game:after="400ms" target="Work"/></state>)") +
      R"(<transition game:after="1s" target="Out"/>)"));
  rig.start();
  EXPECT_EQ(rig.step(9.0), "-Work +Work -Work +Work -A -Work +Out");
}

TEST(Invoke, SourceComesThroughTheResolverAndAMissingOneIsAnError) {
  const LoadOptions options{.resolver = [](std::string_view reference, std::string_view) {
    if (reference != "kid.scxml") return Asset{.error = "no such asset"};
    return Asset{"kid.scxml",
                 scxml(R"(<state id="Work"><onentry><log label="kid"/></onentry></state>)")};
  }};
  Rig rig(value_of(load_text(
      scxml(host(R"(<invoke srcexpr="file"/>)", R"(<data id="file" expr="'kid.scxml'"/>)")),
      "chart.scxml", options)));
  EXPECT_EQ(rig.start(), "+A kid");
  rig.send("leave");
  rig.set("file", "other.scxml");
  EXPECT_THAT(rig.send("leave"), StartsWith("-Out +A !error."));
  EXPECT_THAT(rig.log.text(), HasSubstr("no such asset"));
}

TEST(Invoke, OnlyOneChartMayChangeAModifiedMember) {
  const auto link = [](const std::string& content) {
    const std::string data = R"(<data id="speed" expr="100.0"/>)";
    const std::string child =
        "<datamodel>" + data + R"(</datamodel><state id="Work">)" + content + "</state>";
    Rig rig(host(R"(<game:modify location="speed" scale="2"/>)" + invoking("", child), data));
    return rig.bind.variable("speed", &Actor::speed).link(rig.chart).report();
  };
  EXPECT_NE(link(R"(<game:modify location="speed" scale="3"/>)").find("[shared-modifier]"),
            std::string::npos);
  EXPECT_NE(link("<onentry><script>speed = 50</script></onentry>").find("[shared-modifier]"),
            std::string::npos);
  EXPECT_EQ(link(R"(<onentry><log expr="speed"/></onentry>)"), "");
}

TEST(Invoke, StopFromAChildsContextEndsOnlyTheChild) {
  Rig rig(host(invoking("", R"(<state id="Work"/>)")));
  rig.bind.on_step("Work", [](Actor&, float, Context& context) { context.stop(); });
  rig.start();
  EXPECT_EQ(rig.step(0.1), "-Work");
  EXPECT_EQ(rig.step(0.1), "");
  EXPECT_EQ(rig.send("leave"), "-A +Out");
}

TEST(Invoke, ChildsHookSendsToTheParentThroughTheMachine) {
  Rig rig(host(invoking("", R"(<state id="Work"/>)")));
  rig.bind.on_step("Work", [&](Actor& actor, float) { rig.machine().send(actor, "leave"); });
  rig.start();
  EXPECT_EQ(rig.step(0.1), "-A -Work +Out");
}

TEST(Invoke, ChildsRandomNumbersFollowTheMachinesSeed) {
  const auto roll = [](std::uint64_t seed) {
    Rig rig(host(invoking(
        "", R"xml(<state id="Work"><onentry><log expr="Math.random()"/></onentry></state>)xml")));
    rig.machine().seed(seed);
    return rig.start();
  };
  EXPECT_EQ(roll(1), roll(1));
  EXPECT_NE(roll(1), roll(2));
}

TEST(Invoke, GrandchildsOwnInvokeTypeIsFinishedThroughTheMachine) {
  const std::string waiting =
      R"(<transition event="done.invoke" target="End"/></state><final id="End"/>)";
  Rig rig(
      host(invoking("", R"(<state id="Work">)" +
                            invoking("", R"(<state id="Clip"><invoke type="clip"/>)" + waiting) +
                            waiting) +
           R"(<transition event="done.invoke" target="Out"/>)"));
  Invocation clip;
  rig.bind.invoke_type(
      "clip", [&](Actor&, const Request& request) { clip = request.invocation; },
      [](Actor& actor, const Request&) { actor.trace.add("cancel"); });
  EXPECT_EQ(rig.start(), "+A +Work +Clip");
  EXPECT_EQ(rig.report(rig.machine().finish(rig.actor, clip)),
            "-Clip +End -End -Work +End -End -A +Out");
}

}  // namespace
}  // namespace strata::test
