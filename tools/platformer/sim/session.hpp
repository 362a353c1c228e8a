// A game, and the things around it that are no part of its state.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "sim/autoplay.hpp"
#include "sim/game.hpp"
#include "sim/moment.hpp"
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

  /// From now on, the charts in `folder` are reloaded whenever one of them changes.
  void watch(std::string folder);
  /// One fixed step. Any move by the player ends autoplay.
  void tick(Buttons buttons);

  Buttons pressed() const { return pressed_; }
  bool rewinding() const { return (held_ & button::rewind) != 0; }

  Game game;
  Notices& notices;
  std::optional<Autoplay> autoplay;
  std::optional<Swarm> swarm;
  std::string save_file;

 private:
  void advance(Buttons buttons);
  void step_back();
  void reload_if_edited();

  Buttons held_ = button::none;
  Buttons pressed_ = button::none;
  std::deque<Moment> past_;  // oldest first
  std::string folder_;
  std::string charts_on_disk_;
  int ticks_since_look_ = 0;
};

}  // namespace platformer
