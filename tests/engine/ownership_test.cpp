// Whose value a variable holds: the chart's, the game's or an invoked chart's.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <optional>
#include <set>
#include <vector>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

constexpr std::string_view enemy_chart = R"(
  <datamodel><data id="hp" expr="3"/><data id="rage" expr="hp * 2"/></datamodel>
  <state id="A"><transition game:afterexpr="hp" target="B"/></state><state id="B"/>)";

TEST(StartValues, ComeBeforeAnythingReadsThem) {
  Rig rig(enemy_chart);
  rig.bind.variable("hp", &Actor::count);
  EXPECT_EQ(rig.report(rig.machine().start(rig.actor, {{"hp", 50}})), "+A");
  EXPECT_EQ(rig.get("rage"), "100");
  EXPECT_EQ(rig.machine().timer("A").total, Duration(50.0));
  EXPECT_EQ(rig.report(rig.machine().restart(rig.actor)), "-A +A");
  EXPECT_EQ(rig.actor.count, 3);
}

TEST(StartValues, ThatAreWrongChangeNothing) {
  Rig rig(enemy_chart);
  rig.start();
  for (const StartValue& wrong :
       {StartValue{"hpp", 1}, StartValue{"hp", 0.5}, StartValue{"hp", "many"}})
    EXPECT_EQ(rig.report(rig.machine().restart(rig.actor, {wrong})), "!misuse (refused)");
  EXPECT_THAT(rig.log.text(), testing::HasSubstr("did you mean 'hp'"));
}

TEST(StartValues, OfARestartFromACallbackAreKept) {
  Rig rig(enemy_chart);
  rig.bind.on_enter("B", [&](Actor& actor) { rig.machine().restart(actor, {{"hp", 9}}); });
  rig.start();
  EXPECT_EQ(rig.step(3.0), "-A +B -B +A");
  EXPECT_EQ(rig.get("rage"), "18");
}

TEST(DirectWrite, BecomesTheBase) {
  Rig rig(R"(<datamodel><data id="speed" expr="10.0"/></datamodel>
    <state id="Walk"><transition event="go" target="Dash"/></state>
    <state id="Dash"><game:modify location="speed" scale="2"/><transition event="go" target="Walk"/></state>)");
  rig.bind.variable("speed", &Actor::speed);
  rig.bind.on_update("Dash", [](Actor& actor, float /*dt*/) { actor.speed = 7; });
  rig.start();
  rig.actor.speed = 30;
  rig.send("go");
  EXPECT_EQ(rig.actor.speed, 60);
  rig.actor.speed = 4;
  rig.step(0.1);
  rig.step(0.1);
  EXPECT_EQ(rig.actor.speed, 8);
  rig.update(0.1);
  EXPECT_EQ(rig.actor.speed, 14);
  rig.send("go");
  EXPECT_EQ(rig.actor.speed, 7);
}

TEST(Parameter, BelongsToTheChild) {
  Rig rig(R"(<datamodel><data id="speed" expr="3.0"/></datamodel>
    <state id="A"><transition event="again" target="A"/>
      <invoke><param name="speed" expr="speed * 2"/><content><scxml version="1.0">
        <datamodel><data id="speed" expr="0.0"/></datamodel>
        <state id="Kid"><onentry><log expr="speed"/><script>speed = 99</script></onentry></state>
      </scxml></content></invoke></state>)");
  rig.bind.variable("speed", &Actor::speed);
  EXPECT_EQ(rig.start(), "+A 6 +Kid");
  EXPECT_EQ(rig.send("again"), "-A -Kid +A 6 +Kid");
  EXPECT_EQ(rig.actor.speed, 3);
}

TEST(Seeds, DifferBetweenMachinesAndRepeatBetweenRuns) {
  const auto rolls = [](std::optional<std::uint64_t> seed) {
    Rig rig(
        R"xml(<datamodel><data id="roll" expr="Math.random()"/></datamodel><state id="A"/>)xml");
    const Program<Actor> program = value_of(rig.bind.link(rig.chart));
    std::vector<double> all;
    for (int made = 0; made < 3; ++made) {
      Machine<Actor> machine(made < 2 ? program : value_of(relink(program, rig.chart)));
      if (seed) machine.seed(*seed);
      machine.start(rig.actor);
      all.push_back(machine.get(rig.actor, "roll").number());
    }
    return all;
  };
  const std::vector<double> unseeded = rolls({});
  EXPECT_EQ(std::set(unseeded.begin(), unseeded.end()).size(), 3U);
  EXPECT_EQ(rolls({}), unseeded);
  EXPECT_EQ(rolls(0)[0], unseeded[0]);
}

TEST(UnboundType, IsALinkErrorOnlyInAChartForAGame) {
  const std::string body =
      R"(<state id="A"><onentry><send event="e" type="raido"/></onentry><invoke type="clip"/></state>)";
  Bindings<Actor> bind;
  bind.send_type("radio", [](Actor&, const Request&) {});
  EXPECT_THAT(bind.link(chart_of(body)).report(),
              testing::AllOf(testing::HasSubstr("did you mean 'radio'? [unbound-type]"),
                             testing::HasSubstr("invoke type 'clip'")));
  EXPECT_TRUE(bind.link(value_of(load_text(
      R"(<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">)" + body + "</scxml>"))));
}

TEST(UndeliverableSend, EndsItsBlock) {
  Rig rig(
      R"(<state id="A"><onentry><send event="e" target="#_nobody"/><log label="skipped"/></onentry>
    <onentry><log label="next"/></onentry></state>)");
  EXPECT_EQ(rig.start(), "next +A !error.communication");
}

}  // namespace
}  // namespace strata::test
