// A game on the real charts and a small level, already past its title screen.
#pragma once

#include <gmock/gmock.h>

#include <stdexcept>
#include <string_view>

#include "sim/game.hpp"

namespace platformer::test {

using namespace button;
using ::testing::HasSubstr;

template <class T>
T must(strata::Result<T> result) {
  if (!result || !result.diagnostics().empty()) throw std::runtime_error(result.report());
  return *std::move(result);
}

/// Whatever they log fails the test.
inline const Programs& shipped_programs() {
  static const Programs programs = must(load_programs(
      PLATFORMER_CHARTS, [](const strata::LogEntry& entry) { ADD_FAILURE() << to_string(entry); }));
  return programs;
}

inline constexpr std::string_view plain = R"(
   P
############################################################)";

struct Stage : Game {
  explicit Stage(std::string_view text = plain)
      : Game(shipped_programs(), must(parse_level(text, "stage"))) {
    start();
    EXPECT_GT(hold_until(confirm, "Running"), 0);
  }

  const Player& hero() const { return world.player; }
  bool in(std::string_view state) const {
    return is_in(player_view(), state) || is_in(flow_view(), state);
  }

  void hold(Buttons buttons, int ticks) {
    while (ticks-- > 0) tick(buttons);
  }
  /// Returns how many ticks that took, and fails the test if it does not happen.
  template <std::predicate Done>
  int hold_until(Buttons buttons, Done done) {
    for (int ticks = 1; ticks <= 10 * ticks_per_second; ++ticks) {
      tick(buttons);
      if (done()) return ticks;
    }
    ADD_FAILURE() << "waited in vain in " << testing::PrintToString(player_machine.leaves());
    return 0;
  }
  int hold_until(Buttons buttons, std::string_view state) {
    SCOPED_TRACE(state);
    return hold_until(buttons, [&] { return in(state); });
  }
  /// Two ticks: down, then up.
  void tap(Buttons buttons, Buttons meanwhile = none) {
    tick(buttons | meanwhile);
    tick(meanwhile);
  }
};

}  // namespace platformer::test
