// Tests eventless guards without a branch, since a processor cannot predict their outcomes.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>

#include "runtime/planner.hpp"

namespace strata::detail {

struct ProgramData;
struct Test;

/// Trips when some bits of a word of the game's object are in a range, which may wrap around.
struct Tripwire {
  std::uint32_t offset = 0;
  std::uint32_t mask = 0;
  std::uint32_t first = 1;  // by default it never trips
  std::uint32_t width = 0;

  friend bool operator==(const Tripwire&, const Tripwire&) = default;

  bool trips(const void* object) const {
    std::uint32_t word = 0;
    std::memcpy(&word, static_cast<const std::byte*>(object) + offset, sizeof word);
    return (word & mask) - first <= width;
  }
};

/// A few wires. It may be asked about an object only if it uses one.
struct Screen {
  static constexpr std::size_t capacity = 4;

  /// Every object trips it.
  static Screen open() { return {{Tripwire{.first = 0}}}; }

  bool is_open() const { return wires[0] == open().wires[0]; }

  /// Whether any of the first wires trips.
  template <std::size_t Wires>
  bool trips(const void* object) const {
    bool any = false;
    for (std::size_t at = 0; at < Wires; ++at) any |= wires[at].trips(object);
    return any;
  }

  /// A bit for each wire.
  std::size_t pattern(const void* object) const {
    std::size_t bits = 0;
    for (const Tripwire& wire : wires)
      bits = 2 * bits + static_cast<std::size_t>(wire.trips(object));
    return bits;
  }

  std::size_t used() const {
    return static_cast<std::size_t>(std::count_if(
        wires.begin(), wires.end(), [](const Tripwire& wire) { return wire.mask != 0; }));
  }

  std::array<Tripwire, capacity> wires;
};

/// Unless this trips or one of `tests` passes, no eventless guard can hold or call the game, apart
/// from a game:after that is due. It depends on the chart alone, never on what the cache has seen.
Screen make_screen(const ProgramData& program, ConstConfiguration configuration,
                   std::pmr::vector<Test>& tests);

/// Wires whose pattern decides every eventless guard, if a few can.
std::optional<Screen> make_key(const ProgramData& program, ConstConfiguration configuration);

}  // namespace strata::detail
