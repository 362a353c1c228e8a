// Where <log>, errors, traces and broken invariants go.
#include <gmock/gmock.h>
#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include <memory>
#include <sstream>
#include <string>
#include <utility>

#include "strata/spdlog.hpp"
#include "support/fixture.hpp"

namespace strata::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* talking_chart = R"(
  <state id="A">
    <onentry><log label="hp" expr="3"/><log expr="'{} %s'"/></onentry>
    <transition event="hit"><log expr="_event.data.damage"/></transition>
    <transition event="go" target="B"/>
  </state>
  <state id="B"/>)";

TEST(Log, UnhandledErrorNamesItsPlaceAndTimeAndTheOutcomeStaysOk) {
  Rig rig(talking_chart);
  rig.start();
  rig.step(2.0);
  EXPECT_EQ(rig.send("hit"), "!error.execution");
  const CapturedLog::Entry& entry = rig.log.entries.back();
  EXPECT_EQ(entry.time, Duration(2.0));
  EXPECT_THAT(entry.text, AllOf(StartsWith("chart.scxml:4:"), HasSubstr("'damage'"),
                                EndsWith("[error.execution]")));
}

TEST(Log, ErrorThatAHookHandlesIsNotLogged) {
  Rig rig(talking_chart);
  rig.bind.on_handle("A", [](Actor& actor, const Event& event) {
    actor.trace.add(event.name());
    return actor.flag ? Response::handled : Response::pass;
  });
  rig.start();
  EXPECT_EQ(rig.send("hit"), "error.execution !error.execution");
  rig.actor.flag = true;
  EXPECT_EQ(rig.send("hit"), "error.execution");
}

TEST(Log, ErrorIsNotLostWhenTheMachineEnds) {
  const std::string failure = R"(<log expr="_event.data.absent"/>)";
  Rig finishing(R"(<final id="End"><onentry>)" + failure + "</onentry></final>");
  EXPECT_THAT(finishing.start(), HasSubstr("!error.execution"));
  Rig stopping(R"(<state id="A"><onexit>)" + failure + "</onexit></state>");
  stopping.start();
  EXPECT_EQ(stopping.stop(), "-A !error.execution");
}

TEST(Log, TraceHasEachExitTransitionAndEntry) {
  Rig rig(talking_chart);
  rig.options.trace = true;
  rig.start();
  rig.log.entries.clear();
  rig.send("go");
  ASSERT_EQ(rig.log.entries.size(), 3U) << rig.log.text();
  for (const CapturedLog::Entry& entry : rig.log.entries) EXPECT_EQ(entry.kind, LogKind::trace);
  EXPECT_THAT(rig.log.entries[0].text, HasSubstr("A"));
  EXPECT_THAT(rig.log.entries[1].text, HasSubstr("go"));
  EXPECT_THAT(rig.log.entries[2].text, HasSubstr("B"));
}

TEST(Log, InvariantIsCheckedAtRestOnRequest) {
  for (const bool check : {false, true}) {
    Rig rig(R"xml(
      <game:invariant cond="!In('Passing') and !In('Bad')"/>
      <state id="A"><transition event="go" target="Passing"/><transition event="bad" target="Bad"/></state>
      <state id="Passing"><transition target="A"/></state>
      <state id="Bad"/>)xml");
    rig.options.check_invariants = check;
    rig.start();
    EXPECT_EQ(rig.send("go"), "-A +Passing -Passing +A");
    EXPECT_EQ(rig.send("bad"), check ? "-A +Bad !invariant" : "-A +Bad");
    EXPECT_EQ(rig.log.text().starts_with("chart.scxml:2:"), check);
  }
}

class Spdlog : public testing::Test {
 protected:
  Spdlog() { sink->set_pattern("%l %v"); }

  void expect_output_with(LogSink log) {
    Machine<Actor> machine(
        value_of(Bindings<Actor>().link(chart_of(talking_chart), {.log = std::move(log)})));
    Actor actor;
    machine.start(actor);
    machine.send(actor, "hit");
    EXPECT_THAT(output.str(), AllOf(StartsWith("info hp: 3"), HasSubstr("\ninfo {} %s"),
                                    HasSubstr("\nerror chart.scxml:4:")));
  }

  std::ostringstream output;
  spdlog::sink_ptr sink = std::make_shared<spdlog::sinks::ostream_sink_st>(output);
};

TEST_F(Spdlog, GameGivesItsSink) { expect_output_with(log_to(sink)); }

TEST_F(Spdlog, GameGivesItsLogger) {
  expect_output_with(log_to(std::make_shared<spdlog::logger>("game", sink)));
}

TEST_F(Spdlog, DefaultLoggerIsTheDefault) {
  const auto previous = spdlog::default_logger();
  spdlog::set_default_logger(std::make_shared<spdlog::logger>("game", sink));
  expect_output_with(nullptr);
  spdlog::set_default_logger(previous);
}

}  // namespace
}  // namespace strata::test
