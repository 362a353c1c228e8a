// What a script engine may ask of the machine that is running its script.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "events/packed_event.hpp"
#include "strata/detail/instance.hpp"

namespace strata::detail::inline code {

/// The running machine as a script sees it. Valid during one call of a ScriptSession. A member
/// that returns false or nothing has recorded why; the script must then be unwound.
class ScriptHost {
 public:
  /// Failures are reported at `place`.
  ScriptHost(Run& run, Place place) : run_(&run), place_(place) {}

  /// Bound variables and functions, by their `index` in ScriptNames.
  std::optional<Value> read(Index variable);
  bool write(Index variable, Value value);
  std::optional<Value> call(Index function, std::span<const Value> arguments);

  bool in(std::string_view state) const;
  double elapsed(std::string_view state) const;
  double random();
  /// As a <log> with this label.
  void log(std::string_view label, Value value);
  Duration time() const;

  /// Null before the first event.
  const PackedEvent* event() const;
  /// Changes whenever `event()` does, so that `_event` need only be built when it is read.
  std::uint64_t event_count() const;
  /// `_sessionid`. The session's address is "#_scxml_" and this.
  std::string session_id() const;

  /// Counts the work of scripts as microsteps. False once the machine's call has passed its limit.
  bool spend(std::int64_t microsteps);

  /// Records why the script failed, unless a cause is recorded already.
  void fail(std::string_view cause);
  /// The cause that is recorded.
  std::string_view failure() const;
  /// Forgets the failure, because the script was handed it as an exception that it may catch.
  void forgive();
  /// Whether a callback stopped or destroyed the machine. No script may go on after that.
  bool halted() const;
  /// Copies text so that it outlives the call.
  std::string_view keep(std::string_view text);

 private:
  Run* run_;
  Place place_;
};

}  // namespace strata::detail::inline code
