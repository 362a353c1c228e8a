#include "sim/autoplay.hpp"

#include <iterator>
#include <string_view>

#include "sim/duel.hpp"

namespace platformer {
namespace {

using namespace button;

/// How long a line of the script lasts: until whichever of these it sets has come about.
struct Until {
  int ticks = 0;
  float column = 0;        // the player has got this far to the right
  std::string_view state;  // of the player's chart or the game's flow
  float enemy_within = 0;  // pixels
};

struct Line {
  Buttons hold = none;
  Until until;
};

constexpr Until ticks(int count) { return {.ticks = count}; }
constexpr Until column(float place) { return {.column = place}; }
constexpr Until state(std::string_view name) { return {.state = name}; }
constexpr Until enemy_within(float pixels) { return {.enemy_within = pixels}; }

constexpr int patience = 10 * ticks_per_second;
constexpr int patience_in_fights = 180 * ticks_per_second;

// clang-format off
constexpr Line script[] = {
  {none, ticks(45)}, {confirm, state("Running")},
  // A step, a pit, and a ledge that takes a double jump.
  {right, column(9)}, {right | jump, state("Ground")},
  {right, column(17.6F)}, {right | jump, state("Ground")},
  {right, column(23.6F)}, {right | jump, ticks(20)}, {right, ticks(1)}, {right | jump, state("Ground")},
  // The crawlway. The ceiling keeps the hero low after the button is let go.
  {right, column(37)}, {right | crouch, column(39)}, {right, column(51)},
  // Crates, then a combo on the enemy behind them.
  {attack, state("Idle")}, {right, enemy_within(58)},
  {attack, ticks(5)}, {none, ticks(7)}, {attack, ticks(5)}, {none, ticks(7)}, {attack, state("Idle")},
  // A careless landing on the spikes, then a better try, and a heart.
  {right, column(64.5F)}, {right | jump, ticks(8)}, {right, state("Hurt")}, {none, state("Idle")},
  {right | jump, state("Ground")}, {right, column(71)}, {right | jump, state("Ground")},
  // Glass.
  {right, column(75.5F)}, {right | dash, state("Ground")},
  // A long jump, which lands in a sprint, and a slide against the belt.
  {right | sprint, column(84)}, {right, column(89.6F)}, {right | jump, state("Ground")},
  {right, column(105.5F)}, {right | crouch, column(112.5F)},
  // Up the shaft.
  {right, column(122)}, {right | jump, state("WallSlide")}, {right, ticks(6)},
  {left | jump, state("WallSlide")}, {left, ticks(3)}, {right | jump, state("WallSlide")}, {right, ticks(3)},
  {left | jump, state("WallSlide")}, {left, ticks(3)}, {right | jump, state("Fall")}, {right, ticks(1)},
  {right | jump, state("Ground")},
  // Through an enemy, down the far side, and over the spikes.
  {right, enemy_within(50)}, {right | dash, state("Ground")},
  {right, column(149.6F)}, {right | jump, state("Ground")},
  {right, column(155.6F)}, {right | jump, state("Ground")},
  {right, column(161.8F)}, {right | jump, state("Ground")},
  // Over the last enemy to the star, which makes the island reachable.
  {right | sprint, column(169)}, {right | jump, ticks(24)}, {right, ticks(1)}, {right | jump, column(180)},
  {none, state("Idle")}, {right, state("PowerUp")},
  {jump, ticks(28)}, {right, ticks(1)}, {right | jump, state("Ground")},
  // Across to the lair, and a sprint from the plate to its gate. The fight follows no script.
  {right, column(194.5F)}, {right | jump, state("Ground")},
  {right | sprint, column(223)}, {right, state("Victory")},
};
// clang-format on

bool has_happened(const Until& until, const Game& game, int ticks_spent) {
  if (until.ticks > 0) return ticks_spent >= until.ticks;
  if (until.column > 0) return game.world.player.position.x >= until.column * tile_size;
  if (!until.state.empty())
    return is_in(game.player_view(), until.state) || is_in(game.flow_view(), until.state);
  for (std::size_t i = 0; i < game.world.enemies.size(); ++i)
    if (game.is_alive(i) && game.world.enemies[i].distance < until.enemy_within) return true;
  return false;
}

}  // namespace

Buttons Autoplay::next(const Game& game) {
  if (const auto boss = game.foe();
      boss && is_in(game.flow_view(), "Running") && fought_ < patience_in_fights) {
    ++fought_;
    return duel(game, *boss);
  }
  if (!finished() && ticks_ > 0 && has_happened(script[line_].until, game, ticks_)) {
    ++line_;
    ticks_ = 0;
  }
  if (finished()) return none;
  ++ticks_;
  return script[line_].hold;
}

bool Autoplay::finished() const { return line_ == std::size(script) || ticks_ > patience; }

}  // namespace platformer
