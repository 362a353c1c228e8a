// game:use.
#include <array>
#include <regex>

#include "support/random_run.hpp"
#include "whole_game/charts.hpp"

namespace strata::test {
namespace {

const std::string attack =
    datamodel(
        R"(<data id="windup" expr="0.5"/><data id="swings" expr="0"/><data id="hp" expr="0" game:kind="shared"/>)") +
    R"x(
  <state id="Windup"><transition game:afterexpr="windup" target="Strike"/></state>
  <state id="Strike"><onentry><script>swings += 1; hp -= 1</script></onentry>
    <transition cond="swings &lt; 2" target="Windup"/><transition target="Done"/></state>
  <final id="Done"><donedata><param name="swings" expr="swings"/></donedata></final>)x";

const std::string boss = datamodel(R"(<data id="hp" expr="10"/>)") + R"x(
  <state id="Jab"><game:use src="attack.scxml"/><transition event="done.state.Jab" target="Slam"><log expr="_event.data.swings"/></transition></state>
  <state id="Slam"><game:use src="attack.scxml"><param name="windup" expr="hp / 8"/></game:use>
    <transition event="done.state.Slam" target="Jab"/></state>)x";

Chart boss_chart(const std::string& outer = boss, const std::string& inner = attack) {
  return value_of(load_with(outer, {{"attack.scxml", inner}}));
}

TEST(Use, BringsInStatesAndVariablesOfItsOwn) {
  Rig rig(boss_chart());
  EXPECT_EQ(rig.start(), "+Jab +Jab/Windup");
  EXPECT_THAT(rig.step(1.0), testing::EndsWith("+Jab/Done -Jab/Done -Jab 2 +Slam +Slam/Windup"));
  EXPECT_EQ(eval(rig, "Slam.windup + ' ' + Jab.swings + ' ' + hp + ' ' + In('Slam/Windup')"),
            "1 2 8 true");
  rig.step(2.0);
  EXPECT_EQ(rig.leaves(), "Jab/Windup");
  EXPECT_EQ(rig.get("Jab.swings"), "0");
  rig.step(1.0);
  EXPECT_EQ(rig.get("Slam.windup"), "0.5");
  EXPECT_TRUE(rig.chart.children().empty());
  EXPECT_EQ(rig.machine().restart(rig.actor, {{"Jab.windup", 1}}), Outcome::refused);
}

TEST(Use, NestsAndItsHooksGoByAnyEndOfTheName) {
  const Chart chart = value_of(
      load_with(datamodel("<data id='hp' expr='9'/>") +
                    "<state id='Phase'><game:use src='boss.scxml'/></state>",
                {{"boss.scxml", replaced(boss, R"(expr="10")", R"(expr="10" game:kind="shared")")},
                 {"attack.scxml", attack}}));
  Bindings<Actor> bind;
  for (const char* name : {"Windup", "Slam/Windup", "Phase/Jab/Windup"})
    bind.on_enter(name, [name](Actor& actor) { actor.trace.add(name); });
  bind.variable("Phase.Slam.windup", &Actor::speed);
  Machine<Actor> machine(value_of(bind.link(chart, {.log = [](const LogEntry&) {}})));
  Actor actor;
  machine.start(actor);
  EXPECT_EQ(actor.trace.take(), "Windup Phase/Jab/Windup");
  machine.step(actor, 1.0);
  EXPECT_THAT(actor.trace.take(), testing::EndsWith("Windup Slam/Windup"));
  EXPECT_EQ(actor.speed, 7 / 8.0);
}

TEST(Use, KeepsTheIdsOfTwoUsesApart) {
  const std::string fuse =
      datamodel("<data id='keeps' expr='true'/>") + R"x(<script>keeps = !keeps</script>
    <state id="Lit"><onentry><send id="t" event="bang" delay="1s"/><if cond="keeps"><cancel sendid="t"/></if></onentry>
      <invoke id="job"><content><scxml version="1.0"><state><transition event="end" target="F"/></state><final id="F"/></scxml></content></invoke>
      <transition event="bang" cond="!keeps"><send event="end" target="#_job"/></transition>
      <transition event="done.invoke.job" target="Out"/></state><state id="Out"/>)x";
  Rig rig(value_of(load_with(R"(<parallel><state id="A"><game:use src="fuse.scxml"/></state>
    <state id="B"><game:use src="fuse.scxml"><param name="keeps" expr="false"/></game:use></state></parallel>)",
                             {{"fuse.scxml", fuse}})));
  rig.start();
  rig.step(1.0);
  EXPECT_EQ(rig.leaves(), "A/Out B/Lit");
}

TEST(Use, ReachesIntoTheFilesThatItsChartIncludes) {
  const std::string inner = datamodel("<data id='n' expr='1'/>") +
                            R"(<state id="S" xmlns:xi="http://www.w3.org/2001/XInclude">
    <onentry><script src="add.js"/></onentry><xi:include href="way.xml"/></state><state id="T"/>)";
  Rig rig(value_of(load_with(
      "<state id='A'><game:use src='inner.scxml'/></state>",
      {{"inner.scxml", inner},
       {"add.js", "n += 1"},
       {"way.xml",
        R"(<transition xmlns="http://www.w3.org/2005/07/scxml" cond="n == 2" target="T"/>)"}})));
  rig.start();
  EXPECT_EQ(rig.leaves(), "A/T");
}

TEST(Use, ItsInvariantsCountWhileItIsActive) {
  Rig rig(boss_chart(boss, attack + "<game:invariant cond='windup > 0 and windup &lt; 1'/>"));
  rig.options.check_invariants = true;
  EXPECT_THAT(rig.start(), Not(HasSubstr("!invariant")));
  EXPECT_THAT(rig.step(1.0), HasSubstr("!invariant"));
  EXPECT_THAT(rig.log.text(), AllOf(HasSubstr("attack.scxml:5"),
                                    HasSubstr("in the use by 'Slam' at main.scxml:3")));
}

TEST(Use, AMistakePointsIntoTheFileOnceAndNamesTheUse) {
  const Result<Chart> chart = load_with(
      boss, {{"attack.scxml", replaced(attack, R"(target="Strike")", R"(target="Stirke")")}});
  ASSERT_EQ(chart.diagnostics().size(), 1U);
  EXPECT_THAT(chart.report(), testing::StartsWith("attack.scxml:2:"));
  EXPECT_THAT(
      chart.report(),
      HasSubstr("no state 'Stirke'; did you mean 'Strike'? (in the use by 'Jab' at main.scxml:2)"));
}

TEST(Use, MistakesAreLoadErrors) {
  for (const auto& [from, to, cause] : std::vector<std::array<std::string, 3>>{
           {R"(name="windup")", R"(name="widnup")", "did you mean 'windup'? [unknown-parameter]"},
           {R"(name="windup")", R"(name="hp")", "cannot be passed"},
           {"hp / 8", "true", "parameter 'windup' must be a number"},
           {R"(<data id="hp" expr="10"/>)", R"(<data id="hp" expr="true"/>)", "bad-share"},
           {R"(<state id="Jab">)", R"(<state id="Jab"><state/>)", "bad-use"},
           {R"(<state id="Jab">)", "<state>", "needs an 'id'"},
           {"</datamodel>", "<data id='Jab.windup' expr='1'/></datamodel>", "duplicate-id"},
           {R"(src="attack.scxml"/>)", R"(src="main.scxml"/>)",
            "main.scxml -> main.scxml [use-cycle]"}})
    EXPECT_THAT(load_with(replaced(boss, from, to), {{"attack.scxml", attack}, {"main.scxml", ""}})
                    .report(),
                HasSubstr(cause))
        << to;
  const auto report = [](const std::string& inner) {
    return load_with(boss, {{"attack.scxml", inner}}).report();
  };
  EXPECT_THAT(report(replaced(attack, R"(target="Done")", R"(target="Slam")")),
              HasSubstr("no state 'Slam'"));
  EXPECT_THAT(report(replaced(attack, R"( game:kind="shared")", "") +
                     "<state id='X'><game:use src='attack.scxml'/></state>"),
              HasSubstr("use-cycle"));
  EXPECT_THAT(report(scxml("<state/>", "datamodel='ecmascript'")),
              HasSubstr("invoked but not used"));
  EXPECT_THAT(load_with(boss, {{"attack.scxml", attack}}, "datamodel='ecmascript'").report(),
              HasSubstr("use <invoke> instead"));
}

TEST(Use, DeclarationsJoinAndMustAgree) {
  const std::string declared =
      "<game:enum name='E' values='a b'/><game:event name='e' params='x:E'/><game:function "
      "name='f' returns='int'/>";
  const auto report = [&](std::string_view from, std::string_view to) {
    return load_with(datamodel(declared) + "<state id='A'><game:use src='inner.scxml'/></state>",
                     {{"inner.scxml", datamodel(replaced(declared, from, to)) + "<state/>"}})
        .report();
  };
  EXPECT_EQ(report("a b", "b a"), "");
  for (const auto& [from, to] : {std::pair{"a b", "a c"}, {"x:E", "x:int"}, {"'int'", "'float'"}})
    EXPECT_THAT(report(from, to), HasSubstr("conflicting-declaration")) << to;
}

TEST(Use, ThatDoublesAtEachLevelIsRefusedQuickly) {
  Bodies files{{"15.scxml", "<state/>"}};
  for (std::size_t level = 0; level < 15; ++level)
    for (const char* id : {"A", "B", "C"})
      files[numbered("#.scxml", level)] +=
          "<state id='" + std::string(id) +
          numbered("'><game:use src='#.scxml'/></state>", level + 1);
  EXPECT_THAT(load_with(files["0.scxml"], files).report(), HasSubstr("limit-exceeded"));
}

TEST(Use, OutlastsASaveAndAnEditOfTheUsedFile) {
  Rig rig(boss_chart());
  rig.start();
  rig.step(0.7);
  const std::string text = value_of(save_to_text(rig.machine(), rig.actor));
  EXPECT_EQ(
      reload(rig.machine(), rig.actor, boss_chart(boss, replaced(attack, "0.5", "0.25"))).report(),
      "");
  EXPECT_EQ(rig.actor.trace.take(), "");
  EXPECT_EQ(eval(rig, "Jab.windup + ' ' + Jab.swings"), "0.25 1");
  EXPECT_EQ(load_from_text(rig.machine(), rig.actor, text).report(), "");
  EXPECT_THAT(rig.step(0.3), HasSubstr("+Slam"));
}

/// The states of a random chart as a use in `holder` would name them, and what its entry does.
std::string written_out(const model::Tree& tree, const std::string& holder) {
  std::string states;
  for (const std::size_t child : tree.states[0].children) states += model::to_xml(tree, child);
  states = "<state id='HOLDER' initial='" + model::names_of(tree.states[0].initial.targets) +
           "'><onentry><script>spare = 0; fuel = count + 2</script></onentry>" + states +
           "</state>";
  states = std::regex_replace(states, std::regex(R"(\b[st]\d+\b)"), holder + "/$&");
  states = std::regex_replace(states, std::regex(R"(\b(spare|fuel)\b)"), holder + ".$&");
  return datamodel("<data id='" + holder + ".spare' expr='0'/><data id='" + holder +
                   ".fuel' expr='0'/>") +
         replaced(states, "HOLDER", holder);
}

TEST(UseProperty, AChartThatIsUsedTwiceRunsAsOneWrittenOutByHand) {
  constexpr Features features{.states = 8, .elapsed = true, .resume = true};
  for (std::uint64_t seed = 0; seed < seed_count(25) && !HasFailure(); ++seed) {
    const RandomChart random = random_chart(seed, features);
    const std::string inner = std::regex_replace(
        random.xml, std::regex(R"x(id="(flag|count|speed)")x"), R"($& game:kind="shared")");
    const std::string outer =
        datamodel(
            R"(<data id="flag" expr="false"/><data id="count" expr="0"/><data id="speed" expr="1.0"/><game:event name="again"/>
      <game:function name="mark" params="n:int"/><game:function name="ask" params="n:int" returns="bool"/>)" +
            random.tree.declarations) +
        "<parallel id='Both'><transition event='again' target='Both'/>";
    const std::string use =
        "<state id='U#'><game:use src='inner.scxml'><param name='fuel' expr='count + "
        "2'/></game:use></state>";
    const std::array charts{
        value_of(load_with(outer + numbered(use, 1) + numbered(use, 2) + "</parallel>",
                           {{"inner.scxml", inner}})),
        chart_of(outer + written_out(random.tree, "U1") + written_out(random.tree, "U2") +
                 "</parallel>")};
    std::array<std::string, 2> stories;
    for (std::size_t way = 0; way < 2; ++way) {
      Machine<Subject> machine(value_of(
          subject_bindings(charts[way]).link(charts[way], {.log = [](const LogEntry&) {}})));
      Subject subject;
      for (Input input : random_inputs(seed, 60, features)) {
        if (input.kind == Input::go_to) input.name.insert(0, "U2/");
        if (input.name == "spare") input.name = "U1.spare";
        if (input.name == "fuel") input = {Input::send, "again"};
        apply_input(input, machine, subject);
        stories[way] +=
            input.text() + ": " + subject.trace.take() + ' ' + to_string(subject.speed) + '\n';
      }
    }
    EXPECT_EQ(stories[0], stories[1]) << "seed " << seed << '\n' << inner;
  }
}

}  // namespace
}  // namespace strata::test
