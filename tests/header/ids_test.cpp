// Uses the headers that strata_add_chart wrote for this very program.
#include <gmock/gmock.h>

#include "door_chart.hpp"
#include "ids/awkward.hpp"
#include "strata/strata.hpp"
#include "support/fixture.hpp"

namespace strata::test {
namespace {

struct Door {
  door_chart::Wood wood{};
};

Chart chart_beside_test(const std::string& name) {
  return value_of(load_file(STRATA_SOURCE_DIR "/tests/header/" + name));
}

TEST(HeaderIds, DriveAMachine) {
  const Chart chart = chart_beside_test("door.scxml");
  const Bindings<Door> bind;
  auto program = bind.link(chart, {.manifest = door_chart::manifest});
  ASSERT_TRUE(program) << program.report();
  Door door;
  Machine<Door> machine(*program);
  machine.start(door);
  machine.send(door, door_chart::event::door_open);
  EXPECT_TRUE(machine.active(door_chart::state::Open));

  machine.send(door, door_chart::event::door_close);
  machine.set(door, door_chart::variable::lock_turned, true);
  machine.send(door, door_chart::event::door_open);
  EXPECT_TRUE(machine.active(door_chart::state::Closed));
}

TEST(HeaderIds, AnEnumKeepsItsMeaningWhenTheChartReordersIt) {
  const Chart reordered = chart_of(R"(<datamodel><game:enum name="Wood" values="oak default pine"/>
    <data id="wood" expr="Wood.oak"/><data id="lock.turned" expr="false"/></datamodel>
    <state id="Closed"><transition event="door.open door.close" cond="wood == Wood.pine" target="Open"/></state><state id="Open"/>)");
  Machine<Door> machine(value_of(Bindings<Door>()
                                     .variable("wood", &Door::wood)
                                     .link(reordered, {.manifest = door_chart::manifest})));
  Door door;
  machine.start(door);
  EXPECT_EQ(door.wood, door_chart::Wood::oak);
  machine.restart(door, {{door_chart::variable::wood, door_chart::Wood::pine}});
  machine.send(door, door_chart::event::door_open);
  EXPECT_TRUE(machine.active(door_chart::state::Open));
}

TEST(HeaderIds, AStaleHeaderIsCaughtAtLink) {
  const Chart renamed = chart_of("<state id='Closed'/><state id='Ajar'/>");
  const auto program = Bindings<Door>().link(renamed, {.manifest = door_chart::manifest});
  EXPECT_FALSE(program);
  for (const char* part : {"stale-header", "'Open'", "'door.open'", "'lock.turned'", "'oak'"})
    EXPECT_THAT(program.report(), testing::HasSubstr(part));
}

TEST(HeaderIds, LetAReloadRenameAState) {
  const Program<Door> program = value_of(
      Bindings<Door>().link(chart_beside_test("door.scxml"), {.manifest = door_chart::manifest}));
  Door door;
  Machine<Door> machine(program);
  machine.start(door);
  const auto edited = reload(machine, door, chart_of("<state id='Ajar'/><state id='Closed'/>"));
  ASSERT_TRUE(edited) << edited.report();
  EXPECT_TRUE(machine.active(door_chart::state::Closed));
  EXPECT_EQ(machine.send(door, door_chart::event::door_open), Outcome::refused);
}

TEST(HeaderIds, AwkwardNamesKeepTheirMeaning) {
  namespace state = game::awkward::state;
  namespace event = game::awkward::event;
  const Chart chart = chart_beside_test("awkward.scxml");
  const std::vector<std::pair<StateId, std::string>> states{
      {state::class_, "class"},
      {state::linux_, "linux"},
      {state::EINVAL_, "EINVAL"},
      {state::strata, "strata"},
      {state::Wall_slide, "__Wall--slide"},
      {state::Grxc3xb6xc3x9fe, "Größe"},
      {state::a_b, "a_b"},
      {state::a_b_804fb5, "a.b"},
      {state::a_b_825230, "a-b"},
  };
  for (const auto& [id, name] : states) EXPECT_EQ(id.bits(), chart.state(name).bits()) << name;
  EXPECT_EQ(game::awkward::manifest.states.size(), states.size()) << "none for the nameless state";
  EXPECT_EQ(event::n1st.bits(), chart.event("1st").bits());
  EXPECT_EQ(event::delete_.bits(), chart.event("delete").bits());
  EXPECT_EQ(event::say_.bits(), chart.event("say\"\\?\?/").bits());
}

}  // namespace
}  // namespace strata::test
