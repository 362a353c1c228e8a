// The plain fields of a machine's state: numbers, flags and text that mean the same in any chart.
// Each record lists its fields once, in `for_each`, which calls `visit(key, field...)` with that
// field of each record that it is given. Snapshots, the state hash, save files and hot reload all
// go through that list, so a field that is added here is kept by all four.
#pragma once

#include <cstdint>

namespace strata::detail::inline run {

struct MachineFields {
  std::uint64_t serial = 0;  // the last one given to a send id, or by the root to an invocation

  static void for_each(const auto& visit, auto&... records) { visit("serial", records.serial...); }

  friend bool operator==(const MachineFields&, const MachineFields&) = default;
};

/// Of a running <invoke>. `Text` is whichever kind of string suits the place where it is kept.
template <class Text>
struct InvocationFields {
  std::uint64_t serial = 0;  // unique below one machine; 0 if it failed to start
  bool ended = false;  // it finished or is being cancelled, so nothing more is accepted from it
  Text id;
  Text type;    // of a service of the game
  Text source;  // `src`, or the text of a chart that `content expr` gave

  static void for_each(const auto& visit, auto&... records) {
    visit("serial", records.serial...);
    visit("ended", records.ended...);
    visit("id", records.id...);
    visit("type", records.type...);
    visit("source", records.source...);
  }
};

template <class To, class From>
void copy_fields(To& to, const From& from) {
  To::for_each([](const char* /*key*/, auto& target, const auto& value) { target = value; }, to,
               from);
}

/// Whole numbers in these records are at most this, which any reader of JSON holds exactly.
inline constexpr std::uint64_t largest_serial = (std::uint64_t{1} << 53) - 1;

}  // namespace strata::detail::inline run
