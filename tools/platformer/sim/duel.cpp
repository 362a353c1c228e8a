#include "sim/duel.hpp"

namespace platformer {
namespace {

using namespace button;

Buttons toward(float offset) { return offset < 0 ? left : right; }

/// Jumps waves, and steps out from under rocks.
std::optional<Buttons> dodge(const Player& hero, const Boss& boss) {
  for (const Shot& shot : boss.shots) {
    const float offset = shot.position.x - hero.position.x;
    if (shot.kind == Shot::Kind::wave) {
      if (offset * shot.velocity.x < 0 && std::abs(offset) < 75) return jump;
    } else if (std::abs(offset) < 36) {
      const bool is_cornered =
          hero.position.x < boss.lair.left + 20 || hero.position.x > boss.lair.right - 20;
      return toward(is_cornered ? boss.lair.left + boss.lair.right - 2 * hero.position.x : -offset);
    }
  }
  return std::nullopt;
}

}  // namespace

Buttons duel(const Game& game, std::size_t index) {
  const Player& hero = game.world.player;
  const Boss& boss = game.world.bosses[index];
  const float offset = boss.position.x - hero.position.x;
  const float gap = std::abs(offset);
  const Buttons nearer = toward(offset);
  // A button that is held counts once.
  const auto tap = [&](Buttons button) { return button & ~game.world.held; };

  if (const auto buttons = dodge(hero, boss)) return *buttons;
  if (boss.exposed) {
    const bool faces_it = offset * hero.forward() > 0;
    return gap > 80 || !faces_it || !hero.on_floor ? nearer : tap(attack);
  }
  if (is_in(game.boss_view(index), "Slam/Strike")) return toward(-boss.velocity.x);
  const bool is_coming = boss.damage > 0 && offset * boss.velocity.x < 0;
  if (is_coming && gap < 110) return nearer | tap(dash);
  return none;
}

}  // namespace platformer
