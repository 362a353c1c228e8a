#include "sim/session.hpp"

#include <cstdio>
#include <utility>

namespace platformer {

void Notices::say(std::string text) {
  latest = std::move(text);
  ticks_left = 3 * ticks_per_second;
}

strata::LogSink Notices::sink() {
  return [this](const strata::LogEntry& entry) {
    std::string text = to_string(entry);
    if (ticks_left == 0 || text != latest) std::fprintf(stderr, "%s\n", text.c_str());
    say(std::move(text));
  };
}

Session::Session(Programs programs, Level level, Notices& board)
    : game(std::move(programs), std::move(level)), notices(board) {}

void Session::tick(Buttons buttons) {
  pressed_ = buttons & ~std::exchange(held_, buttons);
  if (notices.ticks_left > 0) --notices.ticks_left;
  if (pressed_ & ~button::overlay) autoplay.reset();
  game.tick(autoplay ? autoplay->next(game) : buttons);
  if (swarm && !is_in(game.flow_view(), "Paused"))
    swarm->tick(game.world.player.centre(), is_in(game.player_view(), "Attack") ? 130 : 26);
}

}  // namespace platformer
