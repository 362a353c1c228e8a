#include "platformer/stage.hpp"

namespace platformer::test {
namespace {

constexpr std::string_view ledge = "\n\n\n\n P\n###\n\n\n\n\n\n##############################\n";

/// How far the hero rises before he next starts to fall.
float rise(Stage& stage, Buttons buttons) {
  const float from = stage.hero().position.y;
  stage.hold_until(buttons, [&] { return stage.hero().velocity.y >= 0; });
  return from - stage.hero().position.y;
}

TEST(Movement, WalksSprintsAndStopsAtTheChartsRates) {
  Stage stage;
  stage.hold(right, 3);
  EXPECT_NEAR(stage.hero().velocity.x, 1800 * 3 / 60.0, 0.01);
  stage.hold(right, 10);
  EXPECT_EQ(stage.hero().velocity.x, 200);
  stage.hold(right | sprint, 10);
  EXPECT_EQ(stage.hero().velocity.x, 400);
  stage.hold(none, 6);
  EXPECT_NEAR(stage.hero().velocity.x, 400 - 2000 * 6 / 60.0, 0.01);
  stage.hold(none, 7);
  EXPECT_EQ(stage.hero().velocity.x, 0);
}

TEST(Movement, WallsAndCeilingsStopTheHero) {
  Stage stage("#####\n    #\n P  #\n#####");
  stage.hold(right | sprint, 60);
  EXPECT_EQ(stage.hero().box().right, 4 * tile_size);
  EXPECT_NEAR(rise(stage, jump), 64 - 44, 0.01);
}

TEST(Movement, AHeldJumpGoesHigherThanATappedOne) {
  Stage held;
  EXPECT_NEAR(rise(held, jump), 400 * 400 / (2 * 980.0), 1);
  Stage tapped;
  tapped.tick(jump);
  EXPECT_LT(rise(tapped, none), 50);
}

TEST(Movement, ThereIsASecondJumpButNoThird) {
  Stage stage;
  stage.hold_until(jump, "Fall");
  stage.tick(none);
  EXPECT_GT(rise(stage, jump), 80);
  stage.tick(none);
  stage.tick(jump);
  EXPECT_TRUE(stage.in("Fall"));
}

TEST(Movement, LandingResumesASprint) {
  Stage stage;
  stage.hold(right | sprint, 20);
  stage.hold_until(right | jump, "Fall");
  stage.hold_until(right, "Ground");
  EXPECT_TRUE(stage.in("Sprint"));
  EXPECT_EQ(stage.hero().velocity.x, 400);
}

TEST(Movement, CoyoteTimeLastsATenthOfASecond) {
  for (const auto& [ticks_late, state] : {std::pair{4, "Jump"}, {5, "DoubleJump"}}) {
    Stage stage(ledge);
    stage.hold_until(right, "Fall");
    stage.hold(right, ticks_late - 1);
    stage.tick(right | jump);
    EXPECT_TRUE(stage.in(state)) << state;
  }
}

TEST(Movement, AJumpPressedJustBeforeLandingIsKept) {
  const auto spend_both_jumps = [](Stage& stage) {
    stage.tap(jump);
    stage.tap(jump);
  };
  Stage rehearsal;
  spend_both_jumps(rehearsal);
  const int to_landing = rehearsal.hold_until(none, "Ground");

  for (const auto& [ticks_early, state] : {std::pair{8, "Jump"}, {9, "Idle"}}) {
    Stage stage;
    spend_both_jumps(stage);
    stage.hold(none, to_landing - ticks_early - 1);
    stage.hold(jump, ticks_early + 1);
    EXPECT_TRUE(stage.in(state)) << state;
  }
}

TEST(Movement, AWallSlowsAFallAndCanBeJumpedFrom) {
  Stage stage("    #\n    #\n    #\n    #\n   P#\n#####");
  stage.hold_until(right | jump, "WallSlide");
  stage.hold(right, 15);
  EXPECT_EQ(stage.hero().velocity.y, 80);
  const Vec from = stage.hero().position;
  stage.hold(jump, 10);
  EXPECT_TRUE(stage.in("WallJump"));
  EXPECT_LT(stage.hero().position.x, from.x - 30);
  EXPECT_LT(stage.hero().position.y, from.y - 40);
}

TEST(Movement, ADashIsLevelAndCoversAHundredPixels) {
  Stage stage;
  stage.hold_until(jump, "Fall");
  const Vec from = stage.hero().position;
  stage.hold(dash, 12);
  EXPECT_TRUE(stage.in("Dash"));
  EXPECT_NEAR(stage.hero().position.x - from.x, 100, 0.01);
  EXPECT_EQ(stage.hero().position.y, from.y);
  stage.tick(none);
  EXPECT_TRUE(stage.in("Fall"));
}

TEST(Movement, ADashCoolsDownForHalfASecond) {
  for (const auto& [ticks_between, dashes] : {std::pair{29, false}, {30, true}}) {
    Stage stage;
    stage.tick(dash);
    stage.hold(none, ticks_between - 1);
    stage.tick(dash);
    EXPECT_EQ(stage.in("Dash"), dashes);
  }
}

TEST(Movement, ALowCeilingKeepsTheHeroCrouched) {
  Stage stage("   ####\n   ####\n P\n############");
  stage.hold(right, 30);
  EXPECT_EQ(stage.hero().box().right, 3 * tile_size);
  stage.hold(right | crouch, 30);
  stage.tap(jump, right);
  stage.tap(dash, right);
  EXPECT_TRUE(stage.in("CrouchIdle"));
  EXPECT_EQ(stage.hero().height, 22);
  EXPECT_EQ(stage.hero().velocity.x, 100);
  stage.hold_until(right, "Run");
  EXPECT_GE(stage.hero().box().left, 7 * tile_size - 0.1);
  EXPECT_EQ(stage.hero().height, 44);
}

TEST(Movement, OnlyASlideBeatsTheBelt) {
  for (const Buttons pace : {right, right | sprint}) {
    Stage stage("        ####\n        ####\n P\n########<<<<##########");
    stage.hold_until(pace, [&] { return stage.hero().position.x > 7 * tile_size; });
    stage.hold(right | crouch, 120);
    EXPECT_EQ(stage.hero().position.x > 12 * tile_size, pace != right);
  }
}

TEST(Movement, ThePoseFollowsTheState) {
  Stage stage;
  stage.animate(1);
  const float standing = stage.hero().pose.skeleton.neck.y;
  stage.tick(crouch);
  stage.animate(1);
  EXPECT_GT(stage.hero().pose.skeleton.neck.y, standing / 2);
}

}  // namespace
}  // namespace platformer::test
