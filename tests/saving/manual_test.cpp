// The examples of docs/saving.md.
#include <iostream>

#include "saving/ranger.hpp"
#include "strata/save.hpp"

namespace strata::test {
namespace {

class SavingManual : public testing::Test {
 protected:
  struct Player {
    int hp = 0;
  };

  SavingManual() { machine.start(player); }

  const std::string text = scxml(R"(<datamodel><data id="hp" expr="3"/></datamodel>
    <state id="Well"><transition event="hit" target="Hurt"><script>hp -= 1</script></transition></state>
    <state id="Hurt"/>)");
  const Program<Player> program =
      value_of(Bindings<Player>().variable("hp", &Player::hp).link(value_of(load_text(text))));
  const TempFolder folder;
  Player player;
  Machine<Player> machine{program};
};

TEST_F(SavingManual, Snapshots) {
  std::vector<std::byte> frame;
  const Player player_then = player;
  strata::snapshot(machine, frame);
  const std::uint64_t hash = strata::state_hash(machine);

  machine.send(player, "hit");

  player = player_then;  // the object first, then its machine
  strata::restore(machine, player, frame);
  EXPECT_EQ(state_hash(machine), hash);
  EXPECT_TRUE(machine.active("Well"));
}

TEST_F(SavingManual, SaveFiles) {
  const std::string path = folder.path("slot.json");
  const auto saved = strata::save_to_file(machine, player, path);
  if (!saved) std::cerr << saved.report();

  machine.send(player, "hit");
  const auto loaded = strata::load_from_file(machine, player, path);
  std::cerr << loaded.report();  // the error, or a warning for each thing that was not kept
  EXPECT_EQ(player.hp, 3);
}

TEST_F(SavingManual, HotReload) {
  const std::string path = folder.write("player.scxml", test::edited(text, "\"3\"", "\"9\""));
  std::vector<Player> players(1);
  Crowd<Player> crowd(program);
  crowd.add(players, 0);
  const auto edited = strata::reload(machine, player, strata::load_file(path));
  std::cerr << edited.report();  // after an error, the machine runs on as it was
  if (edited) std::cerr << strata::reload(crowd, players, *edited).report();
  EXPECT_EQ(player.hp + players[0].hp, 18);
}

}  // namespace
}  // namespace strata::test
