// A chart run without its game.
#include <gmock/gmock.h>

#include "strata/scenario.hpp"
#include "support/fixture.hpp"

namespace strata::test {
namespace {

using testing::HasSubstr;

Simulation started(std::string_view body, std::string_view attributes = {}) {
  Simulation simulation = value_of(Simulation::create(chart_of(body, attributes)));
  simulation.start();
  return simulation;
}

std::string changes_in(const Report& report) {
  Trace trace;
  for (const Change& change : report.changes)
    trace.add((change.entered ? "+" : "-") + std::string(change.state));
  return trace.take();
}

// The first error, with its column, of a command that must end as given.
std::string error_of(const Report& report, Ending ending) {
  EXPECT_EQ(report.ending, ending);
  for (const Diagnostic& found : report.diagnostics)
    if (found.severity == Severity::error)
      return std::to_string(found.column) + ": " + found.message;
  return "no error";
}

constexpr std::string_view walker = R"x(
  <datamodel>
    <data id="hp" expr="3"/><data id="on_floor" expr="true"/><data id="name" expr="'Ada'"/>
    <game:event name="jump"/><game:event name="hit" params="damage:int"/>
    <game:function name="can_jump" returns="bool"/>
    <game:function name="title" returns="string"/>
    <game:function name="play" params="clip:string"/>
  </datamodel>
  <parallel id="Alive">
    <transition cond="hp &lt;= 0" target="Dead"/>
    <state id="Move">
      <state id="Idle"><transition event="jump" cond="can_jump()" target="Jump"/></state>
      <state id="Jump">
        <onentry><script>play('jump')</script></onentry>
        <transition cond="on_floor" target="Idle"/>
      </state>
    </state>
    <state id="Health">
      <transition event="hit"><script>hp -= _event.data.damage</script></transition>
    </state>
  </parallel>
  <final id="Dead"/>)x";

TEST(Simulation, ReportsExitsAndEntriesWithoutTheCleanUp) {
  Simulation simulation = started(walker);
  EXPECT_EQ(changes_in(simulation.execute("send hit damage=3")),
            "-Health -Idle -Move -Alive +Dead");
  EXPECT_EQ(simulation.view().status(), MachineStatus::finished);
  for (const char* line : {"send jump", "step 1s", "active Dead", "expect hp == 0", "set hp = 1"})
    EXPECT_EQ(error_of(simulation.execute(line), Ending::ok), "no error") << line;
}

TEST(Simulation, RunsAsTheManualShows) {
  const Chart chart = chart_of(walker);
  auto simulation = strata::Simulation::create(chart);
  simulation->start();
  const strata::Report& report = simulation->execute("send hit damage=3");
  EXPECT_EQ(report.changes.back().state, "Dead");
}

TEST(Simulation, StartsAfresh) {
  Simulation simulation = started(walker);
  simulation.execute("set can_jump() = true");
  simulation.execute("set hp = 1");
  EXPECT_EQ(changes_in(simulation.start()), "+Alive +Move +Idle +Health");
  EXPECT_EQ(simulation.execute("expect hp == 3 && !can_jump()").ending, Ending::ok);
}

TEST(Simulation, FunctionsReturnZeroUntilTheyAreSet) {
  Simulation simulation = started(walker);
  EXPECT_EQ(simulation.execute("expect title() == '' && !can_jump()").ending, Ending::ok);
  EXPECT_EQ(changes_in(simulation.execute("send jump")), "");
  simulation.execute("set can_jump() = true");
  simulation.execute("set title() = 'Sir'");
  EXPECT_EQ(changes_in(simulation.execute("send jump")), "-Idle +Jump -Jump +Idle");
  EXPECT_EQ(simulation.execute("expect title() == 'Sir'").ending, Ending::ok);
}

TEST(Simulation, SetTakesNoTransition) {
  Simulation simulation = started(walker);
  EXPECT_EQ(changes_in(simulation.execute("set hp = 0")), "");
  EXPECT_THAT(changes_in(simulation.execute("step 0s")), HasSubstr("+Dead"));
}

TEST(Simulation, WhenSetsOnceOnEntry) {
  Simulation simulation = started(walker);
  simulation.execute("set can_jump() = true");
  simulation.execute("when Jump set on_floor = false");
  EXPECT_EQ(simulation.execute("expect on_floor").ending, Ending::ok);
  EXPECT_EQ(changes_in(simulation.execute("send jump")), "-Idle +Jump");
  simulation.execute("set on_floor = true");
  simulation.execute("step 0s");
  EXPECT_EQ(changes_in(simulation.execute("send jump")), "-Idle +Jump -Jump +Idle");
}

TEST(Simulation, ActiveWantsExactlyTheLeavesInAnyOrder) {
  Simulation simulation = started(walker);
  EXPECT_EQ(simulation.execute("active Idle Health").ending, Ending::ok);
  EXPECT_EQ(simulation.execute("active Health Idle").ending, Ending::ok);
  EXPECT_EQ(error_of(simulation.execute("active Idle"), Ending::failed),
            "8: expected Idle, but active: Idle Health");
  EXPECT_EQ(simulation.execute("active Idle Idle").ending, Ending::failed);
  EXPECT_EQ(simulation.execute("active Jump Health").ending, Ending::failed);
  EXPECT_THAT(error_of(simulation.execute("active Move Health"), Ending::failed),
              HasSubstr("'Move' is not a leaf"));
}

TEST(Simulation, AFailedExpectationShowsItsVariables) {
  Simulation simulation = started(walker);
  EXPECT_EQ(error_of(simulation.execute("expect hp > 3 || name == 'on_floor'"), Ending::failed),
            "8: expected hp > 3 || name == 'on_floor', but it is false (hp is 3, name is \"Ada\"); "
            "active: Idle Health");
}

TEST(Simulation, RefusesWhatTheChartLacks) {
  Simulation simulation = started(walker);
  const std::vector<std::pair<const char*, const char*>> cases{
      {"active Health idle", "15: no state 'idle'; did you mean 'Idle'?"},
      {"when Jmup set hp = 1", "6: no state 'Jmup'; did you mean 'Jump'?"},
      {"set on_flor = true", "5: no variable 'on_flor'; did you mean 'on_floor'?"},
      {"set can_jump = true", "did you mean 'can_jump()'?"},
      {"set can_jmup() = true", "no function 'can_jmup'; did you mean 'can_jump'?"},
      {"set hp = 1.5", "'hp' is an int, but 1.5 is a float"},
      {"set can_jump() = 1", "'can_jump' returns a bool, but 1 is an int"},
      {"send jmup", "did you mean 'jump'?"},
      {"send hit damage=lots", "damage"},
      {"expect name == 'é' && on_flor", "23: "},
      {"expect _event.data.damage > 0", "damage"},
      {"expect hp", "expected a condition, but this is an int: 3"}};
  for (const auto& [line, error] : cases)
    EXPECT_THAT(error_of(simulation.execute(line), Ending::refused), HasSubstr(error)) << line;
  EXPECT_EQ(simulation.execute("sned jump").ending, Ending::unusable);
  EXPECT_EQ(simulation.execute("expect hp == 3").ending, Ending::ok);
}

TEST(Simulation, WarnsOnceOfAnEventThatLooksMisspelt) {
  Simulation simulation = started(R"(<state id="A"><transition event="jump" target="A"/></state>)");
  EXPECT_THAT(to_string(simulation.execute("send Jump").diagnostics),
              HasSubstr("warning: the chart never mentions 'Jump'; did you mean 'jump'?"));
  for (const char* line : {"send Jump", "send other", "send jump.a"})
    EXPECT_EQ(to_string(simulation.execute(line).diagnostics), "") << line;
}

TEST(Simulation, LogsActionElementsOfTheGame) {
  Simulation simulation = started(R"(
    <state id="A" xmlns:fx="urn:effects"><transition event="go">
      <log label="count" expr="1 + 1"/><fx:sound volume="3">boom</fx:sound>
    </transition></state>)");
  const Report& report = simulation.execute("send go");
  ASSERT_EQ(report.log.size(), 2U);
  EXPECT_EQ(report.log[0].value.value(), Value(2));
  EXPECT_EQ(report.log[1].label, "sound");
  EXPECT_EQ(report.log[1].value.value().text(), R"({"volume":"3","content":"boom"})");
}

TEST(Simulation, SetsTheFunctionsOfInvokedCharts) {
  Simulation simulation = started(R"x(
    <state id="A">
      <invoke><content><scxml version="1.0">
        <datamodel><game:function name="ready" returns="bool"/></datamodel>
        <state id="Wait"><transition cond="ready()" target="End"/></state><final id="End"/>
      </scxml></content></invoke>
      <transition event="done.invoke" target="B"/>
    </state><state id="B"/>)x");
  EXPECT_EQ(simulation.execute("set ready() = true").ending, Ending::ok);
  EXPECT_EQ(changes_in(simulation.execute("step 1ms")), "-A +B");
}

TEST(Simulation, AnUnhandledErrorIsAWarning) {
  Simulation simulation = started(
      R"(<state id="A"><transition event="go"><log expr="_event.data.x"/></transition></state>)");
  const Report& report = simulation.execute("send go");
  EXPECT_EQ(report.ending, Ending::ok);
  ASSERT_EQ(report.diagnostics.size(), 1U);
  EXPECT_EQ(report.diagnostics[0].severity, Severity::warning);
  EXPECT_EQ(report.diagnostics[0].code, "error.execution");
}

TEST(Simulation, ChecksInvariants) {
  Simulation simulation = started(R"x(<game:invariant cond="!In('B')"/>
    <state id="A"><transition event="go" target="B"/></state><state id="B"/>)x");
  EXPECT_THAT(error_of(simulation.execute("send go"), Ending::invariant), HasSubstr("!In('B')"));
}

TEST(Simulation, RefusesADataModelThatCannotRun) {
  EXPECT_FALSE(Simulation::create(chart_of(R"(<state id="A"/>)", R"(datamodel="xpath")")));
}

TEST(Simulation, StartValuesComeFirstAndReachTheFirstGuards) {
  Simulation simulation = value_of(Simulation::create(chart_of(walker)));
  simulation.execute("chart walker.scxml");
  EXPECT_EQ(error_of(simulation.execute("start hp=1 hpp=2"), Ending::refused),
            "12: no variable 'hpp'; did you mean 'hp'?");
  EXPECT_EQ(error_of(simulation.execute("start hp=0.5"), Ending::refused),
            "7: 'hp' is an int, but 0.5 is a float");
  EXPECT_THAT(changes_in(simulation.execute("start name='Bo' hp=0")), testing::EndsWith("+Dead"));
  EXPECT_EQ(simulation.view().get("name"), Value("Bo"));
  EXPECT_THAT(error_of(simulation.execute("start hp=2"), Ending::refused),
              HasSubstr("must be the first command"));

  simulation.start();
  EXPECT_EQ(changes_in(simulation.execute("start hp=9")), "+Alive +Move +Idle +Health");
  EXPECT_EQ(simulation.view().get("hp"), Value(9));
  EXPECT_EQ(to_string(value_of(parse_command("start  a=1 'b c'='d'"))), R"(start a=1 "b c"="d")");
}

TEST(Simulation, StartValueThatIsRefusedLeavesTheChartRunning) {
  Simulation simulation =
      started(R"(<state id="A"><datamodel><data id="late" expr="1"/></datamodel></state>)",
              "binding='late'");
  EXPECT_THAT(error_of(simulation.execute("start late=2"), Ending::refused), HasSubstr("late"));
  EXPECT_EQ(simulation.execute("active A").ending, Ending::ok);
}

TEST(Simulation, RollsCanBeFixedInEveryChart) {
  const std::string rolls = R"x(<state id="Rolls"><transition event="roll">
    <log expr="Math.random()"/></transition></state>)x";
  Simulation simulation = started("<parallel><invoke autoforward='true'><content>" + scxml(rolls) +
                                  "</content></invoke>" + rolls + "</parallel>");
  EXPECT_THAT(error_of(simulation.execute("set Math.random() = 1"), Ending::refused),
              HasSubstr("from 0 up to 1"));
  EXPECT_NE(simulation.execute("send roll").log.at(0).value.value(), Value(0.25));
  simulation.execute("set Math.random() = 0.25");
  const Report& report = simulation.execute("send roll");
  ASSERT_EQ(report.log.size(), 2U);
  for (const Logged& logged : report.log) EXPECT_EQ(logged.value.value(), Value(0.25));
}

constexpr std::string_view typed = R"x(
  <datamodel>
    <game:enum name="Mood" values="calm angry true"/>
    <data id="mood" game:type="Mood"/><data id="at" game:type="vec2"/><data id="door" game:type="handle"/>
    <data id="top" expr="1" game:kind="constant"/>
    <game:event name="go" params="to:vec2, how:Mood"/><game:event name="open" params="how:Mood, by:handle"/>
    <game:function name="feel" returns="Mood"/><game:function name="near" returns="handle"/>
  </datamodel>
  <state id="A"><transition event="go">
    <script>at = _event.data.to; mood = _event.data.how</script>
    <send event="open" game:to="door"><param name="how" expr="feel()"/><param name="by" expr="near()"/></send>
    <send event="news" type="radio" target="base" delay="1s"/>
  </transition></state><state id="B"/>)x";

TEST(Simulation, KnowsEnumsVectorsHandlesAndMessages) {
  Simulation simulation = started(typed);
  for (const char* line : {"start top=2 door=7 at=vec2(0.1, -2) mood=Mood.angry",
                           "expect at == vec2(0.1, -2) and mood == Mood.angry and door != null",
                           "send go to=vec2(3,4) how=calm", "sent open how=calm by=null game:to=7",
                           "expect length(at) == 5", "step 1s", "sent news game:to=base",
                           "set feel() = angry", "set near() = 9", "set mood = 'true'",
                           "set at = vec2(1, 1)", "expect mood == Mood.true and at.y == 1",
                           "send go to=vec2(0, 0) how=angry", "sent open how=angry by=9",
                           "set door = null", "expect door == null", "goto B", "active B"}) {
    const Report& report = simulation.execute(line);
    EXPECT_EQ(to_string(report.diagnostics), "") << line;
    const Command command = value_of(parse_command(line));
    EXPECT_EQ(to_string(value_of(parse_command(to_string(command)))), to_string(command));
  }
}

TEST(Simulation, NamesWhatIsWrongWithThose) {
  Simulation simulation = started(typed);
  EXPECT_THAT(error_of(simulation.execute("set mood = angy"), Ending::refused),
              HasSubstr("did you mean 'angry'?"));
  EXPECT_THAT(error_of(simulation.execute("set mood = 1"), Ending::refused),
              HasSubstr("a value of 'Mood'"));
  EXPECT_THAT(error_of(simulation.execute("set at.x = True"), Ending::refused),
              HasSubstr("did you mean 'true'?"));
  EXPECT_THAT(error_of(simulation.execute("set top = 2"), Ending::refused),
              HasSubstr("is a constant"));
  EXPECT_THAT(error_of(simulation.execute("set at = vec3(1, 2, 3)"), Ending::refused),
              HasSubstr("no variable 'at.z'"));
  EXPECT_THAT(error_of(simulation.execute("set at = vec2(1)"), Ending::unusable),
              HasSubstr("expected 2 numbers"));
  EXPECT_THAT(error_of(simulation.execute("goto b"), Ending::refused),
              HasSubstr("did you mean 'B'?"));
  EXPECT_THAT(error_of(simulation.execute("sent open"), Ending::failed), HasSubstr("sent nothing"));
  simulation.execute("set door = 1");
  simulation.execute("send go to=vec2(0, 0) how=calm");
  EXPECT_THAT(error_of(simulation.execute("sent open how=angry"), Ending::failed),
              HasSubstr("sent open how=calm by=null game:to=1"));
  simulation.execute("step 1ms");
  EXPECT_EQ(simulation.execute("sent open").ending, Ending::failed);
}

TEST(Simulation, StandsInForTheGamesTypesAndChecksCalls) {
  Simulation game = started(R"x(
    <datamodel><game:function name="strike" params="power:int"/></datamodel>
    <state id="Swing">
      <onentry><send type="sound" event="whoosh"/><script>strike(4)</script></onentry>
      <invoke id="anim" type="animation" src="swing"/>
      <transition event="done.invoke.anim" target="Rest"/>
    </state>
    <state id="Rest"><transition event="go" target="Swing"/></state>)x");
  for (const char* line : {"finish anim", "active Rest", "send go", "called strike(4)",
                           "called strike", "sent whoosh"})
    EXPECT_EQ(game.execute(line).ending, Ending::ok) << line;
  EXPECT_THAT(error_of(game.execute("called strike(5)"), Ending::failed), HasSubstr("strike(4)"));
  EXPECT_EQ(changes_in(game.execute("finish swing")), "-Swing +Rest");
  EXPECT_EQ(game.execute("called strike").ending, Ending::failed);
  EXPECT_NE(game.execute("finish anim").ending, Ending::ok);
}

TEST(Simulation, AsksAboutTheStatesOfAnInvokedChart) {
  Simulation game = started(R"(<state id="Work"><invoke id="job"><content><scxml>
    <state id="Digging"><transition game:after="1s" target="Resting"/></state><state id="Resting"/>
    </scxml></content></invoke></state>)");
  EXPECT_EQ(game.execute("expect In('job/Digging')").ending, Ending::ok);
  game.execute("step 1s");
  EXPECT_EQ(game.execute("expect In('job/Digging')").ending, Ending::failed);
  EXPECT_EQ(game.execute("expect In('job/Resting') and In('Work')").ending, Ending::ok);
  EXPECT_EQ(game.execute("expect In('job/Diging')").ending, Ending::refused);
}

TEST(Simulation, ChecksASendThatIsOneValue) {
  Simulation game = started(R"(<state id="A"><transition event="go">
    <send event="open" type="door"><content expr="3"/></send></transition></state>)");
  for (const char* line : {"send go", "sent open = 3"})
    EXPECT_EQ(game.execute(line).ending, Ending::ok) << line;
  EXPECT_EQ(game.execute("sent open = 4").ending, Ending::failed);
}

}  // namespace
}  // namespace strata::test
