// The keyboard and any gamepads.
#pragma once

#include <SDL.h>

#include "sim/session.hpp"

namespace platformer {

class Controls {
 public:
  void handle(const SDL_Event& event);
  /// What is down, and what was tapped too briefly to be seen by a tick.
  Buttons take();

 private:
  void change(Buttons& device, Buttons buttons, bool down);

  Buttons keys_ = button::none;
  Buttons pad_ = button::none;
  Buttons sticks_ = button::none;
  Buttons tapped_ = button::none;
};

}  // namespace platformer
