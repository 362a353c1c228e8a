// Scripts and the game: bindings, game time and the game extensions.
#include <memory>
#include <stdexcept>

#include "ecmascript/script_rig.hpp"

namespace strata::test {
namespace {

TEST(ScriptBindings, LinkingNeedsAnEngine) {
  const Chart chart = value_of(load_text(scripted(R"(<state id="A"/>)")));
  const Bindings<Actor> bind;
  EXPECT_THAT(bind.link(chart).report(), HasSubstr("strata::ecmascript()"));

  strata::LinkOptions options;
  options.scripts = strata::ecmascript({.memory_bytes = 4 << 20});
  const auto program = bind.link(chart, options);
  EXPECT_TRUE(program) << program.report();
}

TEST(ScriptBindings, VariablesAreReadAndWrittenInPlace) {
  ScriptRig rig(on_go(script("count += 2; velocity.y = count / 2; name += '!'; flag = !flag"),
                      R"(<datamodel><data id="count" expr="1"/></datamodel>)"));
  rig.bind.variable("count", &Actor::count).variable("velocity.y", &Actor::speed);
  rig.bind.variable("name", &Actor::name).variable("flag", &Actor::flag);
  rig.start();
  rig.actor.name = "é";
  EXPECT_EQ(rig.send("go"), "");
  EXPECT_EQ(rig.actor.count, 3);
  EXPECT_EQ(rig.actor.speed, 1.5);
  EXPECT_EQ(rig.actor.name, "é!");
  EXPECT_TRUE(rig.actor.flag);
}

TEST(ScriptBindings, AValueThatDoesNotFitIsAnExceptionAndChangesNothing) {
  ScriptRig rig;
  rig.bind.variable("count", &Actor::count);
  rig.bind.variable("fixed", [](Actor& actor) -> const double& { return actor.speed; });
  rig.bind.function("twice", [](Actor&, int n) { return 2 * n; });
  rig.start();
  for (const std::string code : {"count = 'x'", "count = 1e12", "count = NaN", "count = {}",
                                 "fixed = 1", "twice()", "twice('x')", "twice(1, 2)"}) {
    EXPECT_THAT(rig.eval(code), HasSubstr("TypeError")) << code;
    EXPECT_EQ(rig.eval("(() => { try { " + code + " } catch { return twice(count + fixed) } })()"),
              "0");
  }
}

TEST(ScriptBindings, FunctionsTakeAndReturnValues) {
  ScriptRig rig(on_go(R"x(<log expr="greet('é', 2.5)"/><script>audio.play()</script>)x"));
  rig.bind.function("greet", [](Actor&, std::string_view who, double times) {
    return std::string(who) + to_string(Value(times));
  });
  rig.bind.function("audio.play", [](Actor& actor) { actor.trace.add("played"); });
  rig.start();
  EXPECT_EQ(rig.send("go"), "é2.5 played");
}

TEST(ScriptBindings, StoppingTheMachineEndsTheScriptButRunsExitScripts) {
  ScriptRig rig(R"(<state id="A"><onexit><script>note('exit')</script></onexit>
    <transition event="go"><foreach array="[1, 2]" item="i">
      <script>try { quit() } catch { note('caught') } finally { note('finally') }</script>
    </foreach></transition></state>)");
  rig.bind.function("note", [](Actor& actor, std::string_view word) { actor.trace.add(word); });
  rig.bind.function("quit", [](Actor&, Context& context) { context.stop(); });
  rig.start();
  EXPECT_EQ(rig.send("go"), "-A exit");
}

TEST(ScriptBindings, AFunctionMayDestroyTheMachine) {
  ScriptRig rig(on_go(script("die(); count = 1")));
  std::unique_ptr<Machine<Actor>> machine;
  rig.bind.variable("count", &Actor::count).function("die", [&](Actor&) { machine.reset(); });
  machine = std::make_unique<Machine<Actor>>(value_of(rig.bind.link(rig.chart, rig.options)));
  machine->start(rig.actor);
  machine->send(rig.actor, "go");
  EXPECT_EQ(machine, nullptr);
  EXPECT_EQ(rig.actor.count, 0);
}

TEST(ScriptBindings, ACppExceptionReachesTheGameAndNoScript) {
  ScriptRig rig(on_go("<foreach array='[1]' item='i'>" +
                      script("try { [{}].map(() => explode()) } catch { count = 1 }") +
                      "</foreach>"));
  rig.bind.variable("count", &Actor::count);
  rig.bind.function("explode", [](Actor&) { throw std::logic_error("boom"); });
  rig.start();
  EXPECT_THROW(rig.send("go"), std::logic_error);
  EXPECT_EQ(rig.actor.count, 0);
}

TEST(ScriptTime, DateReadsGameTime) {
  ScriptRig rig;
  rig.start();
  rig.step(1.5);
  EXPECT_EQ(rig.eval("[Date.now(), +new Date(), +new (new Date(7).constructor), +new Date(7)]"),
            "[1500,1500,1500,7]");
  EXPECT_EQ(rig.eval("[Date.parse(Date()), +new (class extends Date {}), Date.UTC(1970, 0, 2)]"),
            "[1000,1500,86400000]");
  EXPECT_EQ(rig.eval("new Date() instanceof Date && Elapsed('A')"), "1.5");
}

TEST(ScriptTime, RandomNumbersAreThoseOfTheGameDataModel) {
  const std::string body = on_go(R"x(<log expr="Math.random()"/><log expr="Math.random()"/>)x");
  const auto numbers = [](Rig&& rig, std::uint64_t seed) {
    rig.machine().seed(seed);
    rig.start();
    return rig.send("go");
  };
  EXPECT_EQ(numbers(ScriptRig(body), 7), numbers(Rig(body), 7));
  EXPECT_NE(numbers(ScriptRig(body), 7), numbers(ScriptRig(body), 8));
}

TEST(ScriptExtensions, TimersAndCooldownsWork) {
  ScriptRig rig(R"x(<datamodel><data id="wait" expr="[0.25]"/></datamodel>
    <state id="A"><transition event="go" game:cooldown="1s" cond="In('A')" target="B"/></state>
    <state id="B"><transition game:afterexpr="wait[0]" target="C"/></state>
    <state id="C"><transition game:after="250ms" cond="Elapsed('C') == 0.25" target="A"/></state>)x");
  rig.start();
  EXPECT_EQ(rig.send("go"), "-A +B");
  EXPECT_EQ(rig.step(0.249), "");
  EXPECT_EQ(rig.step(0.251), "-B +C -C +A");
  EXPECT_EQ(rig.send("go"), "");
  rig.step(0.5);
  EXPECT_EQ(rig.send("go"), "-A +B");
}

TEST(ScriptExtensions, BuffersAndConsumeWork) {
  ScriptRig rig(R"(
    <datamodel><game:event name="jump" params="n:int" buffer="1s"/><game:event name="land"/></datamodel>
    <parallel id="P">
      <state id="Body"><state id="Air"><transition event="land" game:consume="true" target="Floor"/></state>
        <state id="Floor"><transition event="jump"><log expr="_event.data.n"/></transition></state></state>
      <state id="Arms"><transition event="land"><log label="seen"/></transition></state>
    </parallel>)");
  rig.start();
  EXPECT_EQ(rig.send("jump", {{"n", 2}}), "");
  EXPECT_EQ(rig.send("land"), "-Air +Floor 2");
}

TEST(ScriptExtensions, InvariantsAreChecked) {
  ScriptRig rig(on_go(script("list.pop()"), R"(<datamodel><data id="list" expr="[1]"/></datamodel>
                                               <game:invariant cond="list.length"/>)"));
  rig.options.check_invariants = true;
  EXPECT_EQ(rig.start(), "+A");
  EXPECT_EQ(rig.send("go"), "!invariant");
}

TEST(ScriptExtensions, ModifyIsRefusedByName) {
  const Result<Chart> chart = load_text(scripted(R"(<datamodel><data id="n" expr="1"/></datamodel>
                                     <state id="A"><game:modify location="n" add="1"/></state>)"));
  EXPECT_FALSE(chart);
  EXPECT_THAT(chart.report(), HasSubstr("game:modify"));
}

TEST(ScriptExtensions, WeightsAndPeriodsAreScripts) {
  ScriptRig rig(R"x(<datamodel><data id="odds" expr="({slam: 0, sweep: 2})"/></datamodel>
    <state id="A">
      <transition game:everyexpr="odds.sweep" game:weight="odds.slam" target="B"/>
      <transition game:everyexpr="odds.sweep" game:weight="odds.missing" target="B"/>
      <transition game:everyexpr="odds.sweep" game:weight="'many'" target="B"/>
      <transition game:everyexpr="odds.sweep" game:weight="odds.sweep" target="C"/>
    </state><state id="B"/><state id="C"/>)x");
  rig.start();
  EXPECT_EQ(rig.step(1.5), "");
  EXPECT_EQ(rig.step(0.5), "-A +C !error.execution !error.execution");
  EXPECT_THAT(rig.log.text(), HasSubstr("game:weight gave a string, not a number"));
}

TEST(ScriptBindings, ClampGettersAndComputedCooldowns) {
  ScriptRig rig(
      R"x(<state id="A"><transition event="go" game:cooldownexpr="Math.clamp(level, 1, '2')">
    <script>level += 0.5</script></transition></state>)x");
  rig.bind.variable(
      "level", [](const Actor& actor) { return actor.speed / 10; },
      [](Actor& actor, double level) { actor.speed = level * 10; });
  rig.actor.speed = 70;
  rig.start();
  EXPECT_EQ(rig.send("go"), "");
  EXPECT_EQ(rig.actor.speed, 75);
  EXPECT_EQ(rig.view().timers().at(0).total, Duration(2.0));
}

TEST(ScriptsAndTheGame, HandlesAreIdsOrNullAndTakeMessages) {
  struct Plate {
    Handle door;
    std::vector<std::pair<Handle, Message>> post;
  } plate;
  Bindings<Plate> bind;
  bind.variable("door", &Plate::door).function("same", [](Plate&, Handle handle) {
    return handle;
  });
  bind.router(
      [](Plate& own, Handle to, const Message& message) { own.post.emplace_back(to, message); });
  const Chart chart = value_of(load_text(scripted(R"x(
    <datamodel><data id="door" expr="null"/><game:event name="go" params="who:handle"/><game:event name="open" params="was:handle"/></datamodel>
    <state><transition event="go" cond="same(door) === null">
      <send event="open" game:to="_event.data.who"><param name="was" expr="door"/></send><script>door = _event.data.who</script>
    </transition></state>)x")));
  Machine<Plate> machine(value_of(bind.link(chart, {.scripts = ecmascript()})));
  machine.start(plate);
  const Handle wide(UINT64_MAX - 1);
  for (int press = 0; press < 2; ++press) machine.send(plate, "go", {{"who", wide}});
  EXPECT_EQ(plate.door, wide);
  ASSERT_EQ(plate.post.size(), 1U);
  EXPECT_EQ(plate.post[0].first, wide);
  EXPECT_FALSE(plate.post[0].second["was"].handle());
}

}  // namespace
}  // namespace strata::test
