// Charts whose microsteps are few but costly, and charts that hoard memory.
#include <gmock/gmock.h>

#include "engine/counting_memory.hpp"
#include "strata/limits.hpp"
#include "strata/scenario.hpp"
#include "support/fixture.hpp"
#include "support/scripts.hpp"

namespace strata::test {
namespace {

using testing::HasSubstr;

/// `pattern` so many times, numbered from 0.
std::string times(std::size_t count, std::string_view pattern) {
  std::string text;
  for (std::size_t number = 0; number < count; ++number) text += numbered(pattern, number);
  return text;
}

const std::string text_data = "<data id='s' expr='\"xx\"'/>";
const std::string fill_text = "<onentry><script>" + times(19, "s += s;") + "</script></onentry>";

class Budget : public testing::Test {
 protected:
  Outcome start(const std::string& body, std::string_view attributes = {}) {
    const std::string text = scxml(body, attributes);
    const Resolver itself = [text](auto /*name*/, auto /*from*/) { return Asset{"self", text}; };
    const LinkOptions options{.log = log.sink(), .memory = &memory, .scripts = script_engine()};
    const Chart chart = value_of(load_text(text, "self", {itself}));
    return machine.emplace(value_of(bind.link(chart, options))).start(actor);
  }

  /// How often a loop turned before it was stopped, with these actions and states in it.
  int turns_of_loop(const std::string& actions, const std::string& states = "<state/>") {
    bind.on_enter("Ping", [](Actor& looper) { ++looper.count; });
    EXPECT_EQ(
        start("<datamodel><data id='n' expr='0'/>" + text_data + "</datamodel><state>" + fill_text +
              "<parallel id='Ping'><transition target='Pong'>" + actions + "</transition>" +
              states + "</parallel><state id='Pong'><transition target='Ping'/></state></state>"),
        Outcome::runaway);
    EXPECT_THAT(log.text(), HasSubstr("it repeats Ping -> Pong, Pong -> Ping"));
    return actor.count;
  }

  CountingMemory memory;
  Bindings<Actor> bind;
  Actor actor;
  CapturedLog log;
  std::optional<Machine<Actor>> machine;
};

TEST_F(Budget, ALoopThroughManyStatesIsStoppedSooner) {
  EXPECT_LT(turns_of_loop("", times(10'000, "<state/>")), 1000);
}

TEST_F(Budget, ALoopThroughALongExpressionIsStoppedSooner) {
  EXPECT_LT(turns_of_loop("<assign location='n' expr='0" + times(20'000, "*n") + "'/>"), 1000);
}

TEST_F(Budget, ALoopThatCopiesALongStringIsStoppedSooner) {
  EXPECT_LT(turns_of_loop("<assign location='s' expr='s'/>"), 1000);
}

TEST_F(Budget, OneMicrostepCannotCopyTextWithoutEnd) {
  start("<datamodel>" + text_data + "</datamodel><state>" + fill_text + "<onentry><script>" +
        times(10'000, "s = s;") + "</script></onentry></state>");
  EXPECT_THAT(log.text(), HasSubstr("too much text"));
}

TEST_F(Budget, ATimerThatIsFasterThanAMicrosecondRunsAway) {
  start("<state id='Spin'><transition game:afterexpr='50e-9' target='Spin'/></state>");
  EXPECT_EQ(machine->step(actor, 3600.0), Outcome::runaway);
  EXPECT_THAT(log.text(), HasSubstr("Spin -> Spin"));
}

TEST_F(Budget, AnInvokedChartEarnsNothingBySendingAtItsStart) {
  const std::string child =
      "<state><onentry><send event='e'/><send event='e'/></onentry>"
      "<transition event='e' target='End'/></state><final id='End'/>";
  EXPECT_EQ(start("<state id='Again'><transition event='done' target='Again'/><invoke><content>" +
                  scxml(child) + "</content></invoke></state>"),
            Outcome::runaway);
}

TEST_F(Budget, StringsShareALimit) {
  start("<datamodel>" + text_data + times(300, "<data id='v#' game:type='string'/>") +
        "</datamodel><state>" + fill_text +
        times(300, "<transition event='e#'><script>v# = s</script></transition>") + "</state>");
  for (std::size_t number = 0; number < 300; ++number) machine->send(actor, numbered("e#", number));
  EXPECT_THAT(log.text(), HasSubstr("limit of 256 MiB [error.execution]"));
  EXPECT_EQ(machine->get(actor, "v250").text().size(), limits::string_bytes);
  EXPECT_EQ(machine->get(actor, "v260").text(), "");
}

TEST_F(Budget, InvokedChartsShareALimitAndAreCancelledPastIt) {
  SKIP_WITHOUT_ECMASCRIPT();
  EXPECT_EQ(start("<script>var hoard = 'x'.repeat(8e6)</script><state id='Breed'>" +
                      times(2, "<invoke src='self'/>") + "</state>",
                  "datamodel='ecmascript'"),
            Outcome::runaway);
  EXPECT_THAT(log.text(), HasSubstr("limit of 256 MiB, and were cancelled"));
  EXPECT_THAT(log.text(), HasSubstr("of state 'Breed'"));
  EXPECT_LT(memory.bytes_in_use, ScriptLimits().memory_bytes);
  EXPECT_EQ(machine->step(actor, 1.0), Outcome::ok);
}

TEST_F(Budget, InvokedChartsThatHaveEndedDoNotCount) {
  const std::string child =
      "<datamodel>" + text_data + "</datamodel><state>" + fill_text + "</state>";
  start("<state id='A'><transition event='again' target='A'/><invoke><content>" + scxml(child) +
        "</content></invoke></state>");
  for (int turn = 0; turn < 150; ++turn) machine->send(actor, "again");
  EXPECT_EQ(log.text(), "");
}

TEST(Reports, LeaveOutWhatPassesTheirLimit) {
  Simulation simulation = value_of(
      Simulation::create(chart_of("<datamodel>" + text_data + "</datamodel><state>" + fill_text +
                                  "<state id='A'><transition game:after='1s' target='A'><log "
                                  "expr='s'/></transition></state></state>")));
  simulation.start();
  const Report& report = simulation.execute("step 200s");
  EXPECT_EQ(report.ending, Ending::ok);
  EXPECT_EQ(report.log.size(), limits::report_bytes / limits::string_bytes - 1);
  EXPECT_THAT(to_string(report.diagnostics), HasSubstr("the rest are left out"));
  EXPECT_EQ(simulation.execute("step 1s").log.size(), 1U);
}

TEST(Modifiers, OfOneVariableAreLimited) {
  const auto modified = [](std::size_t count) {
    return load_text(scxml("<datamodel><data id='v' expr='0'/></datamodel>" +
                           times(count, "<state><game:modify location='v' add='#'/></state>")));
  };
  EXPECT_TRUE(modified(limits::modifiers));
  EXPECT_THAT(modified(limits::modifiers + 1).report(),
              HasSubstr("more than 1000 modifiers of 'v'"));
}

}  // namespace
}  // namespace strata::test
