// A quick look at the game's object that shows, most of the time, that no eventless guard can hold.
// It has no branches, since a processor cannot predict the outcomes of guards.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "program/program_data.hpp"
#include "program/storage.hpp"

namespace strata::detail::inline plan {

struct Test;

/// Passes when a member of the game's object is in a range, which may wrap around. It reads that
/// member alone, since another thread may be writing its neighbours.
struct RangeTest {
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;  // 4, or 1 for a bool; 0 if not in use, and then it never passes
  std::uint32_t first = 1;
  std::uint32_t width = 0;

  friend bool operator==(const RangeTest&, const RangeTest&) = default;

  bool passes(const void* object) const {
    // Both the word and the byte are loaded, and the wrong one is masked out, to avoid a branch.
    // For a bool the word is read from this struct, where that is safe.
    const void* const member = static_cast<const std::byte*>(object) + offset;
    const std::uint32_t value =
        (load_as<std::uint32_t>(bytes == 4 ? member : this, 0) & (0 - bytes / 4)) |
        (load_as<std::uint8_t>(member, 0) & bytes & 1);
    return value - first <= width;
  }
};

/// Passes when any of a few range tests does. Ask it about an object only if one is in use.
struct GuardFilter {
  static constexpr std::size_t capacity = 4;

  /// Every object passes it.
  static GuardFilter open() { return {{RangeTest{.first = 0}}}; }

  bool is_open() const { return ranges[0] == open().ranges[0]; }

  bool passes(const void* object) const {
    bool any = false;
    for (const RangeTest& range : std::span(ranges).first<3>()) any |= range.passes(object);
    return any || (ranges[3].bytes != 0 && ranges[3].passes(object));
  }

  /// A bit for the outcome of each range test.
  std::size_t pattern(const void* object) const {
    std::size_t bits = 0;
    for (const RangeTest& range : ranges)
      bits = 2 * bits + static_cast<std::size_t>(range.passes(object));
    return bits;
  }

  std::size_t used() const {
    return static_cast<std::size_t>(std::count_if(
        ranges.begin(), ranges.end(), [](const RangeTest& range) { return range.bytes != 0; }));
  }

  std::array<RangeTest, capacity> ranges;
};

/// Unless this passes or one of `tests` passes, no eventless guard can hold or call the game, apart
/// from a game:after that is due. It depends on the chart alone, never on what the cache has seen.
GuardFilter make_guard_filter(const ProgramData& program, ConstConfiguration configuration,
                              std::pmr::vector<Test>& tests);

/// Ranges whose pattern decides every eventless guard, if a few can.
std::optional<GuardFilter> make_key(const ProgramData& program, ConstConfiguration configuration);

}  // namespace strata::detail::inline plan
