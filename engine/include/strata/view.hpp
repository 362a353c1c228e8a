// Asking a machine or a crowd member about its state.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "strata/chart.hpp"
#include "strata/detail/instance.hpp"
#include "strata/duration.hpp"

namespace strata {

enum class MachineStatus : std::uint8_t {
  unstarted,
  running,
  finished,  // it reached a top-level final state, which stays active
  stopped,
};

enum class TimerKind : std::uint8_t { after, cooldown, send, buffer };

struct Timer {
  TimerKind kind = TimerKind::send;
  Index transition = no_index;  // of an `after` or a `cooldown`
  std::string event;            // of a `send` or a `buffer`
  std::string id;               // of a `send` that has one
  Duration remaining;
  Duration total;

  /// From 1 when it was set down to 0, as a bar shows it.
  double fraction() const { return total > Duration() ? remaining.seconds() / total.seconds() : 0; }
};

/// One run of an `<invoke>` of the game's own type. Finishing one that was cancelled does nothing.
struct Invocation {
  std::uint64_t serial = 0;
};

struct Invoked;

/// Read-only and free of the game's type, for overlays and tools. Take a new one after the machine
/// has run. A name that the chart lacks is logged, and reads as inactive, zero or no value.
class View {
 public:
  View(const detail::Instance& instance, const void* object)
      : instance_(instance), object_(object) {}

  const Chart& chart() const;
  MachineStatus status() const;
  Duration time() const { return Duration::from_nanoseconds(instance_.now); }

  bool active(StateRef state) const;
  bool active_at(Index state) const;
  /// The names of the active states that have no children, in document order.
  std::vector<std::string_view> leaves() const;
  /// How long the state has been active; zero when it is not.
  Duration time_in(StateRef state) const;
  /// The states that a history state would return to; empty until its parent has been left.
  std::vector<Index> history(Index history_state) const;

  /// Text stays valid until the machine is next used.
  Value get(VariableRef variable) const;

  /// The invocations of this chart that have not ended, in the order they started.
  std::vector<Invoked> invocations() const;

  /// Everything that is counting down, soonest first, or only the first `most`.
  std::vector<Timer> timers(std::size_t most = SIZE_MAX) const;
  /// The next game:after or game:every of `state` to come due. All zero when none is running.
  Timer timer(StateRef state) const;
  /// The longest running cooldown of a transition into `target`. All zero when none is running.
  Timer cooldown(StateRef target) const;
  /// The time until this machine or one that it invoked has a timer due; not `valid()` if never.
  Duration next_timer() const;

 private:
  detail::Instance instance_;
  const void* object_;
};

/// A running `<invoke>`. Its text stays valid until the machine is next used.
struct Invoked {
  std::string_view id;
  std::string_view source;
  Invocation invocation;
  std::optional<View> chart;  // unless its type is one of the game's
};

}  // namespace strata
