// A pose for each state of the player chart, and the `update` hook that eases into it.
#include <array>
#include <string_view>

#include "sim/player.hpp"

namespace platformer {
namespace {

struct Look {
  std::string_view state;
  Skeleton skeleton;
  Flair flair = Flair::none;
  float stride = 0;  // how far the feet swing, when moving
};

// clang-format off
constexpr std::array<Look, 16> looks{{
  //               hip        neck        front foot back foot   front hand  back hand   blade
  {"Idle",       {}},
  {"Run",        {{0, -17},  {4, -31},   {1, 0},    {0, 0},     {6, -21},   {0, -21},   {-16, -5}},  Flair::none, 10},
  {"Sprint",     {{-1, -16}, {10, -27},  {-1, 0},   {-2, 0},    {-5, -24},  {-7, -26},  {-18, -3}},  Flair::dust, 15},
  {"CrouchIdle", {{-6, -7},  {4, -13},   {3, 0},    {-7, 0},    {11, -3},   {6, -2},    {-16, -5}},  Flair::none, 4},
  {"Slide",      {{1, -4},   {-10, -12}, {18, -1},  {11, 0},    {3, -13},   {-15, -1},  {15, -6} },  Flair::dust},
  {"Jump",       {{0, -18},  {2, -32},   {7, -11},  {-5, -1},   {14, -36},  {-8, -22},  {4, -16}}},
  {"DoubleJump", {{-4, -18}, {3, -27},   {5, -13},  {2, -11},   {9, -18},   {7, -16},   {10, 12}},   Flair::spin},
  {"WallJump",   {{-2, -18}, {7, -30},   {-10, -5}, {-15, -10}, {20, -31},  {-4, -25},  {12, -11}},  Flair::streak},
  {"Fall",       {{0, -17},  {-1, -31},  {8, -3},   {-7, -1},   {13, -36},  {-14, -37}, {8, -14}}},
  {"WallSlide",  {{-2, -17}, {-2, -31},  {9, -11},  {8, -1},    {9, -30},   {-12, -22}, {0, -17} },  Flair::sparks},
  {"Dash",       {{-4, -17}, {10, -22},  {-15, -9}, {-21, -15}, {22, -20},  {-3, -25},  {17, 0}},    Flair::streak},
  {"Attack1",    {{2, -15},  {8, -28},   {12, 0},   {-9, 0},    {19, -19},  {-4, -24},  {21, 11}},   Flair::chop},
  {"Attack2",    {{2, -17},  {1, -31},   {9, 0},    {-8, 0},    {13, -37},  {-10, -22}, {15, -19}},  Flair::lift},
  {"Attack3",    {{5, -12},  {14, -23},  {18, 0},   {-11, 0},   {27, -21},  {0, -27},   {27, 0}},    Flair::thrust},
  {"Knockback",  {{0, -16},  {-10, -27}, {14, -10}, {10, -3},   {3, -33},   {-2, -38},  {13, -9}},   Flair::pain},
  {"Stun",       {{-3, -5},  {0, -19},   {13, 0},   {9, 0},     {7, -6},    {-9, -3},   {16, 4}},    Flair::stars},
}};
// clang-format on

/// Close to the sine of `turns`, from two parabolas.
float wave(float turns) {
  const float phase = 2 * (turns - std::floor(turns)) - 1;
  return 4 * phase * (std::abs(phase) - 1);
}

/// Steps follow the distance covered, so that the feet do not skate.
void add_gait(Skeleton& skeleton, const Player& player, float stride) {
  const float turns = player.position.x * player.forward() / (stride * 8);
  const float swing = wave(turns) * stride;
  const float lift = wave(turns + 0.25F) * stride * 0.7F;
  skeleton.front_foot = skeleton.front_foot + Vec{swing, std::min(-lift, 0.0F)};
  skeleton.back_foot = skeleton.back_foot + Vec{-swing, std::min(lift, 0.0F)};
  skeleton.front_hand.x -= swing * 0.4F;
  skeleton.back_hand.x += swing * 0.5F;
}

void adopt(const Look& look, Player& player, float age, float dt) {
  Skeleton target = look.skeleton;
  target.neck.y += wave(age * 0.6F) * 0.6F;  // breathing
  if (look.stride > 0) add_gait(target, player, look.stride);

  Skeleton& skeleton = player.pose.skeleton;
  for (Vec Skeleton::*joint :
       {&Skeleton::hip, &Skeleton::neck, &Skeleton::front_foot, &Skeleton::back_foot,
        &Skeleton::front_hand, &Skeleton::back_hand, &Skeleton::blade})
    skeleton.*joint = mix(skeleton.*joint, target.*joint, std::min(dt * 30, 1.0F));
  player.pose.flair = look.flair;
  player.pose.age = age;
}

}  // namespace

void bind_poses(strata::Bindings<Player>& bind) {
  for (const Look& look : looks) {
    bind.on_update(look.state, [&look](Player& player, float dt, strata::Context& chart) {
      adopt(look, player, static_cast<float>(chart.time_in(look.state).seconds()), dt);
    });
  }
}

}  // namespace platformer
