#include "app/controls.hpp"

#include <utility>

namespace platformer {
namespace {

constexpr int dead_zone = 14000;  // of 32767

/// Letters go by what is printed on the key, as the legend does.
Buttons buttons_of_key(SDL_Keycode key) {
  switch (key) {
    // clang-format off
    case SDLK_LEFT: case SDLK_a:                return button::left;
    case SDLK_RIGHT: case SDLK_d:               return button::right;
    case SDLK_DOWN: case SDLK_s:                return button::crouch;
    case SDLK_SPACE: case SDLK_UP: case SDLK_w: return button::jump;
    case SDLK_LSHIFT: case SDLK_RSHIFT:         return button::sprint;
    case SDLK_x: case SDLK_j:                   return button::attack;
    case SDLK_c: case SDLK_k:                   return button::dash;
    case SDLK_RETURN: case SDLK_KP_ENTER:       return button::confirm;
    case SDLK_ESCAPE: case SDLK_p:              return button::pause;
    case SDLK_BACKSPACE:                        return button::restart;
    case SDLK_r:                                return button::rewind;
    case SDLK_F5:                               return button::save;
    case SDLK_F9:                               return button::load;
    case SDLK_TAB:                              return button::overlay;
    default:                                    return button::none;
      // clang-format on
  }
}

Buttons buttons_of_pad(int pad_button) {
  switch (pad_button) {
    // clang-format off
    case SDL_CONTROLLER_BUTTON_DPAD_LEFT:     return button::left;
    case SDL_CONTROLLER_BUTTON_DPAD_RIGHT:    return button::right;
    case SDL_CONTROLLER_BUTTON_DPAD_DOWN:     return button::crouch;
    case SDL_CONTROLLER_BUTTON_A:             return button::jump | button::confirm;
    case SDL_CONTROLLER_BUTTON_B:             return button::dash;
    case SDL_CONTROLLER_BUTTON_X:             return button::attack;
    case SDL_CONTROLLER_BUTTON_Y:             return button::overlay;
    case SDL_CONTROLLER_BUTTON_RIGHTSHOULDER: return button::sprint;
    case SDL_CONTROLLER_BUTTON_LEFTSHOULDER:  return button::rewind;
    case SDL_CONTROLLER_BUTTON_START:         return button::pause;
    case SDL_CONTROLLER_BUTTON_BACK:          return button::restart;
    default:                                  return button::none;
      // clang-format on
  }
}

}  // namespace

void Controls::handle(const SDL_Event& event) {
  switch (event.type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      if (event.key.repeat != 0) return;
      return change(keys_, buttons_of_key(event.key.keysym.sym), event.type == SDL_KEYDOWN);
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
      return change(pad_, buttons_of_pad(event.cbutton.button), event.cbutton.state == SDL_PRESSED);
    case SDL_CONTROLLERAXISMOTION: {
      const bool positive = event.caxis.value > dead_zone;
      if (event.caxis.axis == SDL_CONTROLLER_AXIS_LEFTX) {
        change(sticks_, button::left, event.caxis.value < -dead_zone);
        change(sticks_, button::right, positive);
      }
      if (event.caxis.axis == SDL_CONTROLLER_AXIS_LEFTY) change(sticks_, button::crouch, positive);
      if (event.caxis.axis == SDL_CONTROLLER_AXIS_TRIGGERRIGHT)
        change(sticks_, button::sprint, positive);
      return;
    }
    case SDL_CONTROLLERDEVICEADDED:
      SDL_GameControllerOpen(event.cdevice.which);
      return;
    case SDL_CONTROLLERDEVICEREMOVED:
      SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event.cdevice.which));
      pad_ = sticks_ = button::none;
      return;
    default:
      return;
  }
}

Buttons Controls::take() { return keys_ | pad_ | sticks_ | std::exchange(tapped_, button::none); }

void Controls::change(Buttons& device, Buttons buttons, bool down) {
  device = down ? device | buttons : device & ~buttons;
  if (down) tapped_ |= buttons;
}

}  // namespace platformer
