// Tests eventless guards without a branch, since a processor cannot predict their outcomes.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "runtime/planner.hpp"
#include "runtime/storage.hpp"

namespace strata::detail {

struct ProgramData;
struct Test;

/// Trips when a member of the game's object is in a range, which may wrap around. It reads that
/// member alone, since another thread may be writing its neighbours.
struct Tripwire {
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;  // 4, or 1 for a bool; 0 in a wire that is not in use, and never trips
  std::uint32_t first = 1;
  std::uint32_t width = 0;

  friend bool operator==(const Tripwire&, const Tripwire&) = default;

  bool trips(const void* object) const {
    // Both loads are made, since a branch here could not be predicted. The wire itself stands in
    // for the word that a bool does not have.
    const void* const member = static_cast<const std::byte*>(object) + offset;
    const std::uint32_t value =
        (load_as<std::uint32_t>(bytes == 4 ? member : this, 0) & (0 - bytes / 4)) |
        (load_as<std::uint8_t>(member, 0) & bytes & 1);
    return value - first <= width;
  }
};

/// A few wires. It may be asked about an object only if it uses one.
struct Screen {
  static constexpr std::size_t capacity = 4;

  /// Every object trips it.
  static Screen open() { return {{Tripwire{.first = 0}}}; }

  bool is_open() const { return wires[0] == open().wires[0]; }

  bool trips(const void* object) const {
    bool any = false;
    for (const Tripwire& wire : std::span(wires).first<3>()) any |= wire.trips(object);
    return any || (wires[3].bytes != 0 && wires[3].trips(object));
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
        wires.begin(), wires.end(), [](const Tripwire& wire) { return wire.bytes != 0; }));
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
