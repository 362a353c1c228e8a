// A recording as the commands of a scenario would divide it, and by name, so that it outlasts a
// hot reload.
#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

#include "inspector/recording.hpp"

namespace strata::inspector {

using Names = std::vector<std::string_view>;

/// What guards would find from here on, where it has changed. A function's result is under its name
/// and "()".
using Facts = std::map<std::string, Literal, std::less<>>;

struct Entry {
  std::string_view state;
  bool ends_microstep = false;
  Facts facts;  // once that microstep is over
};

/// The start, a `send`, a `step`, a `goto`, or only a check of the active states, with all that it
/// led to.
struct Move {
  enum class Kind : std::uint8_t { start, send, step, go_to, check };

  Kind kind = Kind::check;
  Duration from;  // a step lasts from here to `time`; other moves take no time
  Duration time;
  const Record* event = nullptr;  // of a `send`
  std::string_view goal;          // of a `goto`
  Facts facts;                    // beforehand
  std::vector<Entry> entries;
  Names leaves;            // afterwards
  bool by_values = false;  // a step whose first transition waited for a value, and not for a time
  bool cut_off = false;    // the recording ends before its transitions have been carried out
};

/// The moves of the last run that began within the first `count` records. What a restore to an
/// earlier time undid is left out. They point into `recording`.
std::vector<Move> moves_of(const Recording& recording, std::size_t count);

}  // namespace strata::inspector
