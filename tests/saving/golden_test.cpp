// The state hash is the same under every compiler and in every build.
#include "saving/ranger.hpp"

namespace strata::test {
namespace {

TEST(GoldenHash, OfALongRunOfAMachine) {
  Ranger ranger;
  ranger.get_bitten();
  for (int round = 0; round < 30; ++round) ranger.play_on();
  EXPECT_EQ(ranger.hash(), 0x4eb495da63ebd359U);
}

TEST(GoldenHash, OfALongRunOfACrowd) {
  Troop troop;
  troop.play(1, 300);
  EXPECT_EQ(state_hash(troop.crowd), 0x6f5c8a37f430df92U);
}

}  // namespace
}  // namespace strata::test
