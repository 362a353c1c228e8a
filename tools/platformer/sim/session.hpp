// A game, and the things around it that are no part of its state.
#pragma once

#include <optional>
#include <string>

#include "sim/autoplay.hpp"
#include "sim/game.hpp"
#include "sim/swarm.hpp"

namespace platformer {

namespace button {
inline constexpr Buttons rewind = 1U << 10;
inline constexpr Buttons save = 1U << 11;
inline constexpr Buttons load = 1U << 12;
inline constexpr Buttons overlay = 1U << 13;
}  // namespace button

/// What the screen has to tell the player.
struct Notices {
  std::string latest;
  int ticks_left = 0;        // for which `latest` shows
  std::string chart_errors;  // of the charts on disk, until they are mended

  void say(std::string text);
  /// Shows what a running chart logs, and writes it to the standard error stream.
  strata::LogSink sink();
};

class Session {
 public:
  Session(Programs programs, Level level, Notices& board);

  /// One fixed step. Any move by the player ends autoplay.
  void tick(Buttons buttons);

  Buttons pressed() const { return pressed_; }
  bool rewinding() const { return (held_ & button::rewind) != 0; }

  Game game;
  Notices& notices;
  std::optional<Autoplay> autoplay;
  std::optional<Swarm> swarm;

 private:
  Buttons held_ = button::none;
  Buttons pressed_ = button::none;
};

}  // namespace platformer
