// Exported scenarios, run as `strata test` runs them.
#include "inspector/export.hpp"

#include <gmock/gmock.h>

#include <sstream>

#include "recorder/tape.hpp"
#include "strata/crowd.hpp"
#include "strata/reload.hpp"
#include "strata/snapshot.hpp"
#include "support/process.hpp"
#include "support/random_run.hpp"
#include "support/scripts.hpp"

namespace strata::test {
namespace {

Result<std::string> scenario_of(const std::string& bytes) {
  const auto recording = value_of(inspector::read_recording(bytes, "run.jsonl"));
  EXPECT_FALSE(recording.problem());
  return inspector::export_scenario(recording, recording.records().size(), script_engine());
}

/// The states that a scenario enters. Each of its lines must succeed.
std::string entries_of(const Chart& chart, const std::string& scenario) {
  Simulation simulation = value_of(Simulation::create(chart, {.scripts = script_engine()}));
  Trace entries;
  const auto note = [&](const Report& report) {
    EXPECT_EQ(report.ending, Ending::ok) << to_string(report.diagnostics);
    for (const Change& change : report.changes)
      if (change.entered) entries.add(change.state);
  };
  note(simulation.start());
  for (const Command& command : value_of(parse_scenario(scenario)))
    note(simulation.execute(command));
  return entries.take();
}

struct EntryList : Observer, Trace {
  void on_enter(const View& machine, Index state) override {
    if (state != 0) add(machine.chart().state_info(state).name);
  }
};

struct Game : Tape, EntryList, Rig {
  using Rig::Rig;

  void begin() {
    machine().observe(recorder);
    machine().observe(*this);
    start();
  }

  /// The export, which must enter the states that the game did.
  std::string scenario() {
    recorder.flush();
    const std::string text = value_of(scenario_of(bytes));
    EXPECT_EQ(entries_of(chart, text), Trace::take()) << text;
    return text;
  }
};

constexpr std::string_view jumper = R"(
  <datamodel>
    <data id="flag" expr="true"/><data id="speed" expr="0.0"/><data id="count" expr="0"/>
    <game:event name="jump" buffer="100ms"/>
  </datamodel>
  <state id="Ground"><transition event="jump" cond="flag" target="Air"/></state>
  <state id="Air">
    <onentry><script>count += 1</script></onentry>
    <transition cond="flag or speed > 50" target="Ground"/>
  </state>)";

TEST(Export, StandsInForAHookThatWritesAMemberInMidStep) {
  Game game(jumper);
  game.bind.variable("flag", &Actor::flag).on_enter("Air", [](Actor& actor) {
    actor.flag = false;
  });
  game.begin();
  game.send("jump");
  EXPECT_EQ(game.scenario(),
            "chart chart.scxml\nactive Ground\nwhen Air set flag = false\nsend jump\n"
            "active Air\nexpect count === 1\n");
}

TEST(Export, JoinsTheFramesInWhichNothingIsDecided) {
  Game game(jumper);
  game.bind.variable("flag", &Actor::flag).variable("speed", &Actor::speed);
  game.bind.on_step("Air", [](Actor& actor, float) { actor.speed += 1; });
  game.bind.on_enter("Air", [](Actor& actor) { actor.flag = false; });
  game.begin();
  game.send("jump");
  for (int frame = 0; frame < 60; ++frame) game.step(0.01);
  EXPECT_THAT(
      game.scenario(),
      testing::HasSubstr("active Air\nstep 510ms\nset speed = 51\nstep 0s\nactive Ground\n"));
}

TEST(Export, SendsAPayloadThatIsOneValue) {
  Game game(R"(<state id="A"><transition event="go" target="B"/></state>
    <state id="B"><transition event="wait" target="C"/></state><state id="C"/>)");
  game.bind.on_enter("B", [](Actor&, Context& context) { context.send("wait", {{"", 200}}); });
  game.begin();
  game.send("go");
  EXPECT_THAT(game.scenario(), testing::HasSubstr("send wait = 200\n"));
}

TEST(Export, SendsABufferedEventOnlyOnce) {
  Game game(jumper);
  game.bind.variable("flag", &Actor::flag).on_enter("Air", [](Actor& actor) {
    actor.flag = false;
  });
  game.begin();
  game.send("jump");
  game.send("jump");
  game.actor.flag = true;
  game.step(0.01);
  EXPECT_THAT(
      game.scenario(),
      testing::EndsWith("send jump\nset flag = true\nwhen Air set flag = false\n"
                        "step 0s\nactive Air\nstep 10ms\nactive Air\nexpect count === 2\n"));
}

TEST(Export, SendsWhatHooksSentAtTheTimeTheyDid) {
  Game game(R"(
    <state id="A"><transition game:after="3ms" target="B"/></state>
    <state id="B"><transition event="go" target="C"/></state>
    <state id="C"><transition game:after="4ms" target="D"/></state>
    <state id="D"/>)");
  game.bind.on_enter("B", [](Actor&, Context& context) {
    context.send("go", {{"to", "a \"b\""}});
  });
  game.begin();
  game.step(0.016);
  EXPECT_EQ(game.scenario(),
            "chart chart.scxml\nactive A\nstep 3ms\nactive B\nsend go to=\"a \\\"b\\\"\"\n"
            "active C\nstep 4ms\nactive D\nstep 9ms\nactive D\n");
}

TEST(Export, SetsWhatFunctionsReturned) {
  Game game(R"x(
    <datamodel><game:function name="can_stand" returns="bool"/></datamodel>
    <state id="Crouch"><transition event="up" cond="can_stand()" target="Stand"/></state>
    <state id="Stand"/>)x");
  game.bind.function("can_stand", [](Actor& actor) { return actor.count++ > 0; });
  game.begin();
  game.send("up");
  game.send("up");
  EXPECT_THAT(
      game.scenario(),
      testing::EndsWith(
          "set can_stand() = false\nsend up\nset can_stand() = true\nsend up\nactive Stand\n"));
}

TEST(Export, LeavesOutAnEventThatAHookTook) {
  Game game(
      R"(<state id="A"><transition event="go" target="C"/><state id="B"/></state><state id="C"/>)");
  game.bind.on_handle("B", [](Actor&, const Event&) { return Response::handled; });
  game.begin();
  game.send("go");
  EXPECT_EQ(game.scenario(), "chart chart.scxml\nactive B\n");
}

TEST(Export, SetsTheBaseOfAModifiedVariable) {
  Game game(R"(
    <datamodel><data id="speed" expr="1.0"/></datamodel>
    <state id="Fast"><game:modify location="speed" scale="2"/><transition event="go" cond="speed == 8" target="B"/></state>
    <state id="B"/>)");
  game.begin();
  game.set("speed", 4.0);
  game.send("go");
  EXPECT_THAT(game.scenario(), testing::EndsWith("set speed = 4\nsend go\nactive B\n"));
}

TEST(Export, ReplaysAChartOfJavaScript) {
  SKIP_WITHOUT_ECMASCRIPT();
  Game game(R"x(
    <datamodel><data id="bag" expr="[]"/><data id="room" expr="0"/></datamodel>
    <state id="A"><transition event="take" cond="bag.length &lt; room" target="B"><script>bag.push(_event.data.item)</script></transition></state>
    <state id="B"/>)x",
            R"(datamodel="ecmascript")");
  game.options.scripts = script_engine();
  game.begin();
  game.set("room", 1);
  game.send("take", {{"item", "key"}});
  EXPECT_THAT(game.scenario(),
              testing::EndsWith("set room = 1\nsend take item=\"key\"\nactive B\n"));
}

TEST(Export, EndsWithACommentWhereNoScenarioCanFollow) {
  Game game(R"x(
    <datamodel><game:function name="has" params="n:int" returns="bool"/></datamodel>
    <state id="A"><transition event="go" target="B"/></state>
    <state id="B"><transition event="go" cond="has(1) != has(2)" target="C"/></state>
    <state id="C"/>)x");
  game.bind.function("has", [](Actor&, int n) { return n == 1; });
  game.begin();
  game.send("go");
  game.send("go");
  const std::string scenario = value_of(scenario_of(game.bytes));
  EXPECT_THAT(scenario,
              testing::HasSubstr("send go\nactive B\n# It ends early: at 0 s the game was in C"));
  EXPECT_EQ(entries_of(game.chart, scenario), "A B");
}

TEST(Export, BeginsAtTheLastStart) {
  Game game(jumper);
  game.begin();
  game.step(1.0);
  game.stop();
  game.EntryList::take();
  game.start();
  game.step(2.0);
  EXPECT_EQ(game.scenario(), "chart chart.scxml\nactive Ground\nstep 2s\nactive Ground\n");
}

TEST(Export, ReplaysOneMemberThatJoinedACrowdLate) {
  const Chart chart = chart_of(R"(
    <state id="A"><transition game:after="30ms" target="B"/><transition event="go" target="C"/></state>
    <state id="B"><transition event="go" target="C"/></state>
    <state id="C"/>)");
  Tape tape;
  std::vector<Actor> actors(2);
  Crowd<Actor> crowd(value_of(Bindings<Actor>().link(chart)));
  const Member other = crowd.add(actors, 0);
  crowd.step(actors, 5.0);
  const Member member = crowd.add(actors, 1);
  crowd.observe(member, tape.recorder);
  crowd.send(actors, other, "go");
  crowd.step(actors, 0.05);
  crowd.send(actors, member, "go");
  EXPECT_EQ(
      value_of(scenario_of(tape.bytes)),
      "chart chart.scxml\nactive A\nstep 0s\nstep 30ms\nactive B\nstep 20ms\nsend go\nactive C\n");
}

TEST(Export, EndsWithTheEventInWhichTheGameCrashed) {
  Game game(jumper);
  std::string at_crash;
  game.bind.on_exit("Ground", [&](Actor&) { at_crash = at_crash.empty() ? game.bytes : at_crash; });
  game.begin();
  game.send("jump");
  EXPECT_THAT(value_of(scenario_of(at_crash)),
              testing::EndsWith("send jump\n# The game did not get to the end of this.\n"));
}

constexpr std::string_view fork_in_the_road = R"(
  <state id="A"><transition event="left" target="B"/><transition event="right" target="C"/></state>
  <state id="B"/>
  <state id="C"/>)";

TEST(Export, LeavesOutWhatARewindUndid) {
  Game game(fork_in_the_road);
  game.begin();
  game.step(1.0);
  std::vector<std::byte> earlier;
  snapshot(game.machine(), earlier);
  game.send("left");
  game.step(5.0);
  restore(game.machine(), game.actor, earlier);
  game.send("right");
  EXPECT_EQ(value_of(scenario_of(game.bytes)),
            "chart chart.scxml\nactive A\nstep 1s\nactive A\nsend right\nactive C\n");
}

TEST(Export, PlaysTheWholeRunOnAChartThatWasReloaded) {
  Game game(fork_in_the_road);
  game.begin();
  game.send("left");
  game.chart = chart_of(R"(
    <state id="A"><transition event="left" target="B"/></state>
    <state id="C"/>
    <state id="B"><transition event="on" target="C"/></state>)");
  ASSERT_TRUE(reload(game.machine(), game.actor, game.chart));
  game.send("on");
  EXPECT_EQ(game.scenario(),
            "chart chart.scxml\nactive A\nsend left\nactive B\nsend on\nactive C\n");
}

TEST(Export, RefusesARunWhoseStartWasNotRecorded) {
  Game game(R"(<state id="A"><transition event="go" target="B"/></state><state id="B"/>)");
  game.start();
  game.send("go");
  game.machine().observe(game.recorder);
  game.step(1.0);
  EXPECT_THAT(scenario_of(game.bytes).report(),
              testing::HasSubstr("begins in B, but a scenario begins in A"));
}

#ifdef PLATFORMER
TEST(Export, ReplaysThePlatformersWholeScript) {
  const TempFolder folder;
  const Finished run =
      run_program({PLATFORMER, "--autoplay", "--headless", "--record", folder.path("run.jsonl")});
  Trace played;
  std::istringstream changes(run.out);
  for (std::string change; changes >> change;)
    if (change.starts_with('+')) played.add(change.substr(1));

  const Chart chart = value_of(load_file(STRATA_SOURCE_DIR "/charts/platformer/player.scxml"));
  const std::string entries = entries_of(chart, value_of(scenario_of(folder.read("run.jsonl"))));
  EXPECT_EQ(entries, played.take());
  EXPECT_THAT(entries, testing::HasSubstr("WallJump"));
}
#endif

TEST(Export, ReplaysRandomChartsWhoseHooksWriteMembersAndSendEvents) {
  const Features features{.function_guards = false};
  constexpr std::uint64_t runs = 40;
  std::uint64_t whole = 0;
  for (std::uint64_t seed = 0; seed < runs; ++seed) {
    SCOPED_TRACE(seed);
    const Chart chart = value_of(load_text(random_chart(seed, features).xml));
    Bindings<Subject> bind = subject_bindings(chart);
    bind.on_enter(chart.state_info(chart.state_count() - 1).is_leaf()
                      ? chart.state_info(chart.state_count() - 1).name
                      : "s1",
                  [](Subject& subject) { subject.flag = !subject.flag; });
    bind.on_step("s1", [](Subject& subject, float, Context& context) {
      if (++subject.count % 3 == 0) context.send("b");
    });
    Tape tape;
    EntryList entries;
    Subject subject;
    Machine<Subject> machine(value_of(bind.link(chart, {.log = [](const LogEntry&) {}})));
    machine.observe(tape.recorder);
    machine.observe(entries);
    machine.start(subject);
    for (const Input& input : random_inputs(seed, 40, features))
      if (machine.status() == MachineStatus::running) apply_input(input, machine, subject);
    machine.step(subject, 0.25);

    const Result<std::string> scenario = scenario_of(tape.bytes);
    if (!scenario) continue;
    const std::string replayed = entries_of(chart, *scenario);
    const bool is_whole = scenario->find('#') == std::string::npos;
    const std::string played = entries.take();
    EXPECT_EQ(replayed, is_whole ? played : played.substr(0, replayed.size()));
    whole += is_whole ? 1 : 0;
  }
  // A scenario cannot act at the second entry of a state in one command, nor between a timer coming
  // due and its transition.
  EXPECT_GE(whole, runs * 17 / 20);
}

TEST(Export, GivesStartValuesGoToAndTheNamesOfEnums) {
  Game game(R"x(<datamodel><game:enum name="Mood" values="calm angry"/>
    <data id="max" expr="1" game:kind="constant"/><data id="hp" expr="max" game:kind="private"/>
    <data id="mood" game:type="Mood"/><data id="last" game:type="Mood"/><data id="door" game:type="handle"/>
    <game:event name="go" params="how:Mood, at:vec2"/></datamodel>
    <state id="A"/>
    <state id="B"><transition event="go" cond="hp > 2 and mood == _event.data.how and door != null" target="A"><script>last = mood</script></transition></state>)x");
  game.machine().observe(game.recorder);
  game.machine().observe(game);
  game.machine().start(game.actor, {{"max", 5}});
  game.machine().go_to(game.actor, "B");
  game.set("mood", "angry");
  game.set("door", Handle(7));
  game.send("go", {{"how", "angry"}, {"at.x", 1}, {"at.y", 2}});
  game.recorder.flush();
  const std::string text = value_of(scenario_of(game.bytes));
  EXPECT_EQ(text,
            "chart chart.scxml\nstart max=5\nactive A\ngoto B\nactive B\nset mood = \"angry\"\nset "
            "door = 7\n"
            "send go at.x=1 at.y=2 how=\"angry\"\nactive A\nexpect last === Mood.angry\n");
  EXPECT_EQ(entries_of(game.chart, text), "A A B A");
}

}  // namespace
}  // namespace strata::test
