// Plays the game's part for a chart in a scenario, and notes what the chart asked of the game.
#pragma once

#include <vector>

#include "scenario/reporter.hpp"
#include "strata/bindings.hpp"

namespace strata::detail::inline scenario {

inline constexpr std::string_view roll_name = "Math.random";

/// What a chart has done to the game since `clear`. A call's arguments are fields without names.
struct Deeds {
  void clear() {
    calls.clear();
    sent.clear();
  }

  std::vector<Message> calls;
  std::vector<Message> sent;
};

/// Bindings for all that `chart` needs of a game. Both references must outlive them.
Bindings<StandIn> stand_ins_for(const Chart& chart, Reporter& reporter, Deeds& deeds);

}  // namespace strata::detail::inline scenario
