// Charts that run away, and each limit on a running machine.
#include <gmock/gmock.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "strata/limits.hpp"
#include "support/fixture.hpp"

namespace strata::test {
namespace {

using testing::HasSubstr;

/// A machine without traced states, since these charts enter a great many.
class RunLimits : public testing::Test {
 protected:
  Outcome start(const std::string& body, const LoadOptions& options = {}) {
    const Chart chart = value_of(load_text(scxml(body), "chart.scxml", options));
    return machine.emplace(value_of(bind.link(chart, {.log = log.sink()}))).start(actor);
  }

  /// `cycle` is entered by "go", inside a state that "escape" leaves.
  void start_before(const std::string& cycle) {
    ASSERT_EQ(start(R"(<state id="Calm"><transition event="go" target="Trap"/></state>
                     <state id="Trap"><transition event="escape" target="Calm"/>)" +
                    cycle + "</state>"),
              Outcome::ok);
  }

  void expect_named_and_usable(const char* culprit) {
    ASSERT_EQ(log.entries.size(), 1U) << log.text().substr(0, 500);
    EXPECT_EQ(log.entries[0].kind, LogKind::runaway);
    EXPECT_THAT(log.text(), HasSubstr(culprit));
    EXPECT_EQ(machine->send(actor, "escape"), Outcome::ok);
    EXPECT_EQ(joined(machine->leaves()), "Calm");
  }

  void expect_limit_named(std::size_t limit) {
    ASSERT_FALSE(log.entries.empty());
    EXPECT_THAT(log.entries[0].text, HasSubstr(std::to_string(limit)));
  }

  static std::string repeated(const std::string& text, std::size_t times) {
    std::string all;
    while (times-- > 0) all += text;
    return all;
  }

  Bindings<Actor> bind;
  Actor actor;
  CapturedLog log;
  std::optional<Machine<Actor>> machine;
};

TEST_F(RunLimits, EventlessLoopIsNamedAndLeavesTheMachineUsable) {
  start_before(R"(<state id="Ping"><transition target="Pong"/></state>
                  <state id="Pong"><transition target="Ping"/></state>)");
  EXPECT_EQ(machine->send(actor, "go"), Outcome::runaway);
  EXPECT_THAT(log.text(), HasSubstr("Ping"));
  expect_limit_named(limits::microsteps);
  expect_named_and_usable("Pong");
}

TEST_F(RunLimits, RaiseFlood) {
  start_before(R"(<state id="Echo">
    <onentry><raise event="echo"/><raise event="echo"/><raise event="echo"/></onentry>
    <transition event="echo" target="Echo"/></state>)");
  EXPECT_EQ(machine->send(actor, "go"), Outcome::runaway);
  expect_named_and_usable("cho");
}

TEST_F(RunLimits, TimerWithoutADelay) {
  start_before(R"(<state id="Spin"><onentry><send event="tick" delay="0s"/></onentry>
                  <transition event="tick" target="Spin"/></state>)");
  EXPECT_EQ(machine->send(actor, "go"), Outcome::runaway);
  expect_named_and_usable("Spin");
}

TEST_F(RunLimits, TimerWithATinyDelay) {
  start_before(R"(<state id="Spin"><transition game:afterexpr="1e-9" target="Spin"/></state>)");
  machine->send(actor, "go");
  EXPECT_EQ(machine->step(actor, 3600.0), Outcome::runaway);
  expect_named_and_usable("Spin");
}

TEST_F(RunLimits, HookThatAlwaysSendsAgain) {
  bind.on_enter("Spin", [](Actor&, Context& context) { context.send("tick"); });
  start_before(R"(<state id="Spin"><transition event="tick" target="Spin"/></state>)");
  EXPECT_EQ(machine->send(actor, "go"), Outcome::runaway);
  expect_named_and_usable("Spin");
}

// By the letter of the standard, its error event would have it tested again without end.
TEST_F(RunLimits, EventlessGuardThatAlwaysFailsIsLoggedOnceACall) {
  start_before(
      R"(<state id="Spin"><transition cond="_event.data.absent > 0" target="Calm"/></state>)");
  EXPECT_EQ(machine->send(actor, "go"), Outcome::ok);
  ASSERT_EQ(log.entries.size(), 1U);
  EXPECT_THAT(log.text(), HasSubstr("absent"));
  EXPECT_EQ(machine->send(actor, "escape"), Outcome::ok);
}

TEST_F(RunLimits, ParentAndChildThatNeverStopTalking) {
  start_before(R"(<invoke id="kid"><content>)" + scxml(R"(
      <state id="Kid"><onentry><send event="ping" target="#_parent"/></onentry>
        <transition event="pong" target="Kid"/></state>)") +
               R"(</content></invoke>
    <transition event="ping"><send event="pong" target="#_kid"/></transition>)");
  EXPECT_EQ(machine->send(actor, "go"), Outcome::runaway);
  expect_named_and_usable("ng");
}

TEST_F(RunLimits, LongButFiniteWorkIsNoRunaway) {
  EXPECT_EQ(start(R"(<datamodel><data id="n" expr="0"/></datamodel>
    <state id="Count">
      <transition cond="n &lt; 90000"><script>n += 1</script></transition>
      <transition target="Tick"/>
    </state>
    <state id="Tick"><transition game:after="1ms" target="Tick"><script>n += 1</script></transition></state>)"),
            Outcome::ok);
  EXPECT_EQ(machine->step(actor, 110.0), Outcome::ok);
  EXPECT_EQ(machine->get(actor, "n"), Value(200'000));
}

TEST_F(RunLimits, QueueLength) {
  bind.on_enter("A", [](Actor& flooder, Context& context) {
    for (std::size_t sent = 0; sent <= limits::queued_events; ++sent)
      flooder.count += context.send("e") == Outcome::ok ? 1 : 0;
  });
  start(R"(<state id="A"/>)");
  EXPECT_EQ(actor.count, limits::queued_events);
  expect_limit_named(limits::queued_events);
}

TEST_F(RunLimits, QueueBytes) {
  bind.on_enter("A", [](Actor& flooder, Context& context) {
    const std::string text(limits::string_bytes, 'x');
    while (flooder.count < 100 && context.send("e", {{"text", text}}) == Outcome::ok)
      ++flooder.count;
  });
  start(R"(<state id="A"/>)");
  EXPECT_NEAR(actor.count, static_cast<int>(limits::queued_bytes / limits::string_bytes), 1);
  expect_limit_named(limits::queued_bytes >> 20);
}

TEST_F(RunLimits, Timers) {
  start(R"(<state id="A"><transition event="more">)" +
        repeated(R"(<send event="e" delay="1s"/>)", 1000) + "</transition></state>");
  for (std::size_t batch = 0; batch < limits::timers / 1000; ++batch) machine->send(actor, "more");
  EXPECT_EQ(log.text(), "");
  machine->send(actor, "more");
  expect_limit_named(limits::timers);
}

TEST_F(RunLimits, StringLength) {
  start(R"(<datamodel><data id="s" expr="'x'"/></datamodel>
           <state id="A"><transition event="double"><script>s += s</script></transition></state>)");
  for (int turn = 0; turn < 30; ++turn) machine->send(actor, "double");
  EXPECT_EQ(machine->get(actor, "s").text().size(), limits::string_bytes);
  expect_limit_named(limits::string_bytes);
}

TEST_F(RunLimits, InvokeDepth) {
  const std::string body = R"(<state id="A"><invoke srcexpr="'self'"/></state>)";
  start(body, {.resolver = [body](std::string_view, std::string_view) {
          return Asset{"self", scxml(body)};
        }});
  expect_limit_named(limits::invoke_depth);
  EXPECT_EQ(machine->status(), MachineStatus::running);
}

TEST_F(RunLimits, Invocations) {
  const std::string leaf = scxml(R"(<state id="Leaf"/>)");
  const std::string middle =
      scxml("<state>" + repeated(R"(<invoke src="leaf"/>)", 101) + "</state>");
  start("<state>" + repeated(R"(<invoke src="middle"/>)", 100) + "</state>",
        {.resolver = [=](std::string_view name, std::string_view) {
          return Asset{std::string(name), name == "leaf" ? leaf : middle};
        }});
  expect_limit_named(limits::invocations);
}

}  // namespace
}  // namespace strata::test
