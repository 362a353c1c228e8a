// An SDL window that shows what Dear ImGui draws.
#pragma once

#include <SDL.h>

#include <functional>
#include <string>

#include "app/art.hpp"

namespace platformer {

class Window {
 public:
  Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Why there is no window; empty when there is one.
  const std::string& error() const { return error_; }
  const Fonts& fonts() const { return fonts_; }

  /// Passes on the events that are waiting. False once the window has been closed.
  bool begin_frame(const std::function<void(const SDL_Event&)>& handle);
  void end_frame();

 private:
  void start_imgui();

  SDL_Window* window_ = nullptr;
  SDL_Renderer* renderer_ = nullptr;
  SDL_Texture* atlas_ = nullptr;
  Fonts fonts_;
  std::string error_;
  Uint64 last_frame_ = 0;  // milliseconds
};

/// Where this user's saves belong. It ends with a separator.
std::string user_folder();

/// Runs the game until the window is closed.
void play(Window& window, Session& session);

}  // namespace platformer
