// Draws the game. Nothing here changes it.
#pragma once

#include <span>
#include <vector>

#include "app/canvas.hpp"
#include "sim/session.hpp"

namespace platformer {

void draw_sky(const Canvas& canvas);
void draw_level(const Canvas& canvas, const Game& game);
void draw_player(const Canvas& canvas, const Game& game);
void draw_enemies(const Canvas& canvas, const Game& game);
/// Bosses, plates and gates.
void draw_lair(const Canvas& canvas, const Game& game);
void draw_swarm(const Canvas& canvas, const Swarm& swarm);

/// The colour of a boss's phase, for `rgb`.
std::uint32_t temper_of(const strata::View& boss);

struct Fonts {
  ImFont* small = nullptr;
  ImFont* medium = nullptr;
  ImFont* large = nullptr;
};

/// Health, hints, controls, messages and the screens of flow.scxml, within `width` from the left.
void draw_screens(const Session& session, const Fonts& fonts, float width);

class Particles {
 public:
  void emit(std::span<const Cue> cues);
  void draw(const Canvas& canvas, float dt);

 private:
  struct Particle {
    Vec position;
    Vec velocity;
    float life = 0;  // seconds left
    std::uint32_t colour = 0;
  };

  std::vector<Particle> particles_;
  int emitted_ = 0;
};

}  // namespace platformer
