// game:kind, archetypes, and bindings that serve several charts.
#include "whole_game/charts.hpp"

namespace strata::test {
namespace {

const std::string monster =
    datamodel(
        R"(<data id="max" expr="3" game:kind="constant"/><data id="hp" expr="max" game:kind="private"/>
  <game:event name="go"/><game:event name="die" game:kind="private"/>)") +
    R"(<state id="A"><transition event="go"><script>hp -= 1</script><send event="die"/></transition>
  <transition event="die" target="B"/></state><state id="B"/>)";

TEST(Kinds, TheGameCannotWriteOrSendWhatIsConstantOrPrivate) {
  Rig rig(monster);
  rig.start();
  EXPECT_EQ(rig.set("max", 1), "!misuse (refused)");
  EXPECT_EQ(rig.set("hp", 1), "!misuse (refused)");
  EXPECT_EQ(rig.send("die"), "!misuse (refused)");
  EXPECT_EQ(rig.send(rig.chart.event("die")), "!misuse (refused)");
  EXPECT_EQ(rig.machine().offer(rig.actor, Message("die")), Outcome::refused);
  rig.actor.trace.take();
  EXPECT_EQ(rig.send("go"), "-A +B");
  EXPECT_EQ(rig.get("hp"), "2");
}

TEST(Kinds, NoChartWritesAConstant) {
  for (const char* writer : {"<onentry><script>max += 1</script></onentry>",
                             "<onentry><assign location='max' expr='1'/></onentry>",
                             "<game:modify location='max' add='1'/>"})
    EXPECT_THAT(load_with(replaced(monster, R"(<state id="B"/>)",
                                   "<state>" + std::string(writer) + "</state>"))
                    .report(),
                HasSubstr("constant-written"))
        << writer;
  EXPECT_THAT(
      load_with(datamodel("<game:event name='e' game:kind='constant'/>") + "<state/>").report(),
      HasSubstr("bad-value"));
}

TEST(Archetypes, GoByNameOrIdAndOutlastATuning) {
  Rig rig(monster);
  std::vector<StartValue> brute{{rig.chart.variable("max"), 8}};
  rig.machine().start(rig.actor, brute);
  EXPECT_EQ(rig.get("hp"), "8");
  brute.push_back({"max", 9});
  rig.machine().restart(rig.actor, brute);
  EXPECT_EQ(rig.get("hp"), "9");

  Rig plain(monster);
  plain.start();
  for (Rig* const one : {&rig, &plain})
    ASSERT_TRUE(reload(one->machine(), one->actor,
                       chart_of(replaced(monster, R"(expr="3")", R"(expr="5")"))));
  EXPECT_EQ(rig.get("max") + plain.get("max"), "95");
}

const std::string digger =
    datamodel(R"(<data id="gold" expr="0" game:kind="shared"/><data id="depth" expr="1"/>)") +
    R"(<state id="Dig"><transition game:every="1s" cond="gold &lt; 100"><script>gold += depth</script></transition></state>)";
const std::string mine = datamodel(R"(<data id="gold" expr="10"/>)") + R"(
  <state id="Work"><invoke src="dig.scxml"><param name="depth" expr="2"/></invoke>
    <transition cond="gold >= 16" target="Rich"/></state><state id="Rich"/>)";

TEST(Shared, OfAnInvokedChartIsItsParentsVariableBoundOrNot) {
  for (const bool is_bound : {false, true}) {
    Rig rig(value_of(load_with(mine, {{"dig.scxml", digger}})));
    if (is_bound) rig.bind.variable("gold", &Actor::count);
    rig.start();
    rig.step(1.0);
    EXPECT_EQ(rig.get("gold"), "12");
    EXPECT_EQ(
        load_from_text(rig.machine(), rig.actor, value_of(save_to_text(rig.machine(), rig.actor)))
            .report(),
        "");
    EXPECT_EQ(reload(rig.machine(), rig.actor, rig.chart).report(), "");
    EXPECT_EQ(rig.step(2.5), "-Work -Dig +Rich");
    EXPECT_EQ(rig.get("gold"), "16");
  }
}

TEST(Shared, PassesThroughChartsAndModifiers) {
  const std::string middle = datamodel(R"(<data id="gold" game:type="int" game:kind="shared"/>)") +
                             "<state><invoke srcexpr=\"'dig.scxml'\"/></state>";
  Rig rig(value_of(load_with(
      datamodel("<data id='gold' expr='10'/>") +
          "<state><game:modify location='gold' scale='2'/><invoke src='middle.scxml'/></state>",
      {{"dig.scxml", replaced(digger, "gold += depth", "gold = 7")}, {"middle.scxml", middle}})));
  rig.start();
  rig.step(1.0);
  EXPECT_EQ(rig.get("gold"), "14");
}

TEST(Shared, AloneIsAnOrdinaryVariable) {
  Rig rig(digger);
  rig.start();
  rig.set("gold", 4);
  rig.step(1.0);
  EXPECT_EQ(rig.get("gold"), "5");
}

TEST(Shared, MustMatchTheParents) {
  const auto report = [](std::string_view from, std::string_view to) {
    const Result<Chart> chart = load_with(replaced(mine, from, to), {{"dig.scxml", digger}});
    return chart ? Bindings<Actor>().link(*chart).report() : chart.report();
  };
  EXPECT_THAT(report(R"(expr="10")", R"(expr="10.0")"), HasSubstr("it is an int here and a float"));
  EXPECT_THAT(report(R"(expr="10")", R"(expr="10" game:kind="constant")"),
              HasSubstr("constant-written"));
  EXPECT_THAT(
      load_with("<state><invoke src='dig.scxml'/></state>", {{"dig.scxml", digger}}).report(),
      HasSubstr("has no such <data>"));
}

TEST(Parameters, OfAnInvokeAreCheckedAtLoad) {
  const auto report = [](std::string_view param) {
    return load_with(replaced(mine, R"(name="depth" expr="2")", param), {{"dig.scxml", digger}})
        .report();
  };
  EXPECT_THAT(report("name='dpeth' expr='2'"),
              AllOf(HasSubstr("main.scxml:2"), HasSubstr("did you mean 'depth'?")));
  EXPECT_THAT(report("name='depth' expr='2.5'"), HasSubstr("must be an int, not a float"));
  EXPECT_THAT(report("name='gold' expr='2'"), HasSubstr("cannot be passed"));
}

TEST(SeveralCharts, ShareBindingsThatAnyOfThemUses) {
  const Chart plate = chart_of(datamodel("<data id='flag' expr='false'/>") + "<state id='Up'/>");
  const Chart door = chart_of(datamodel("<data id='count' expr='2'/>") + "<state id='Shut'/>");
  Bindings<Actor> bind;
  bind.variable("flag", &Actor::flag)
      .variable("count", &Actor::count)
      .on_enter("Shut", [](Actor& actor) { actor.flag = true; });
  const auto programs = bind.link_all({plate, door});
  ASSERT_EQ(programs.report(), "");
  Actor actor;
  Machine<Actor>(programs->at(1)).start(actor);
  EXPECT_TRUE(actor.flag && actor.count == 2);

  EXPECT_EQ(relink(programs->at(0), plate).report(), "");
  EXPECT_THAT(relink(programs->at(0), door).report(), HasSubstr("warning: 'flag' is bound"));
  const auto misspelt = bind.on_enter("Shtu", [](Actor&) {}).link_all({plate, door});
  EXPECT_FALSE(misspelt);
  ASSERT_EQ(misspelt.diagnostics().size(), 1U);
  EXPECT_THAT(misspelt.report(), HasSubstr("did you mean 'Shut'?"));
}

}  // namespace
}  // namespace strata::test
