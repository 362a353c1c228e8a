#include "app/controls.hpp"

#include "platformer/stage.hpp"

namespace platformer::test {
namespace {

SDL_Event key_event(Uint32 type, SDL_Keycode key) {
  return {.key = {.type = type, .keysym = {.sym = key}}};
}

SDL_Event axis_event(SDL_GameControllerAxis axis, Sint16 value) {
  return {.caxis = {
              .type = SDL_CONTROLLERAXISMOTION, .axis = static_cast<Uint8>(axis), .value = value}};
}

TEST(Controls, ATapBetweenTwoTicksIsSeenOnce) {
  Controls controls;
  controls.handle(key_event(SDL_KEYDOWN, SDLK_RIGHT));
  controls.handle(key_event(SDL_KEYDOWN, SDLK_SPACE));
  controls.handle(key_event(SDL_KEYUP, SDLK_SPACE));
  EXPECT_EQ(controls.take(), right | jump);
  EXPECT_EQ(controls.take(), right);
}

TEST(Controls, AGamepadHasADeadZoneAndDoesNotCancelTheKeyboard) {
  Controls controls;
  controls.handle(key_event(SDL_KEYDOWN, SDLK_LSHIFT));
  controls.handle(axis_event(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 0));
  controls.handle(axis_event(SDL_CONTROLLER_AXIS_LEFTY, 5000));
  controls.handle(axis_event(SDL_CONTROLLER_AXIS_LEFTX, -30000));
  controls.handle({.cbutton = {.type = SDL_CONTROLLERBUTTONDOWN,
                               .button = SDL_CONTROLLER_BUTTON_B,
                               .state = SDL_PRESSED}});
  EXPECT_EQ(controls.take(), sprint | left | dash);
  controls.handle(axis_event(SDL_CONTROLLER_AXIS_LEFTX, -100));
  EXPECT_EQ(controls.take(), sprint | dash);
}

}  // namespace
}  // namespace platformer::test
