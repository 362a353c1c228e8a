// A call of one of the game's hooks, in the form in which programs and plans store it.
#pragma once

#include <cstdint>

#include "strata/detail/binding.hpp"

namespace strata::detail::inline program {

/// Where in a microstep a call is, in order. With its state, this tells what is active.
enum class Stage : std::uint8_t { exit, transition, entry, entry_hook };

/// A hook of the game, or a piece of the engine with the same signature.
struct Call {
  HookCall function = nullptr;
  void* closure = nullptr;
  Index state = 0;
  Stage stage = Stage::transition;
};

/// Its size is a multiple of 8 on every platform, so that a plan cache packs hooks without gaps.
struct alignas(8) Hook {
  Call call;
  HookLoop loop = nullptr;
  Index data_word = no_index;  // where in the block its behaviour's data is
};

}  // namespace strata::detail::inline program
