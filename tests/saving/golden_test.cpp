// The state hash and a save file are the same under every compiler and on every platform.
#include "saving/ranger.hpp"
#include "strata/save.hpp"

namespace strata::test {
namespace {

TEST(GoldenHash, OfALongRunOfAMachine) {
  Ranger ranger;
  ranger.get_bitten();
  for (int round = 0; round < 30; ++round) ranger.play_on();
  EXPECT_EQ(ranger.hash(), 0x45ca1018bb3198afU);
}

TEST(GoldenHash, OfALongRunOfACrowd) {
  Troop troop;
  troop.play(1, 300);
  EXPECT_EQ(state_hash(troop.crowd), 0xa45332aee95a4c93U);
}

TEST(GoldenHash, ASaveFileIsTheSameByteForByte) {
  const std::string golden = STRATA_SOURCE_DIR "/tests/saving/version2.json";
  Ranger ranger;
  ranger.get_bitten();
  const TempFolder folder;
  const std::string path = folder.write("spielstände/日本 €.json", "an older save");
  EXPECT_EQ(save_to_file(ranger.machine(), ranger.actor, path).report(), "");
  EXPECT_EQ(file_contents(path), file_contents(golden));

  Ranger loaded;
  EXPECT_EQ(load_from_file(loaded.machine(), loaded.actor, path).report(), "");
  EXPECT_EQ(loaded.hash(), ranger.hash());
}

}  // namespace
}  // namespace strata::test
