// What a running chart has to say.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "strata/duration.hpp"
#include "strata/value.hpp"

namespace strata {

enum class LogKind : std::uint8_t {
  trace,      // an exit, a transition or an entry, with `LinkOptions::trace`
  log,        // a <log> element
  error,      // an `error.*` event that no transition or hook took
  misuse,     // a call that the engine refused
  runaway,    // a chart that passed a limit, and was interrupted
  invariant,  // a game:invariant that does not hold, with `LinkOptions::check_invariants`
};

/// Its text is valid only during the call that receives it.
struct LogEntry {
  LogKind kind = LogKind::log;
  std::string_view label;  // the label of a <log>; otherwise a stable code, such as "runaway"
  Value value;             // the value of a <log>; otherwise the message
  std::string_view file;
  std::uint32_t line = 0;  // 0 when no element is the cause
  std::uint32_t column = 0;
  Duration time;

  bool is_problem() const { return kind >= LogKind::error; }
};

/// One line, such as "player.scxml:14:7: error: no field 'damage' [error.execution]".
std::string to_string(const LogEntry& entry);

/// Called on the thread that runs the machine. <strata/spdlog.hpp> makes one from a spdlog logger.
using LogSink = std::function<void(const LogEntry&)>;

}  // namespace strata
