// Watching a machine work.
#pragma once

#include <cstdint>
#include <span>

#include "strata/event.hpp"
#include "strata/log.hpp"
#include "strata/view.hpp"

namespace strata {

enum class Verdict : std::uint8_t {
  taken,
  guard_false,
  guard_failed,  // its cond raised error.execution
  spent,         // its game:after does not come due again until its state is next entered
  too_early,     // game:after or game:every
  cooling_down,  // game:cooldown
  shadowed,      // an earlier transition of its state, or one of a deeper state, took the event
  handled,       // a `handle` hook of a deeper state took the event
  consumed,      // an earlier region took the event with game:consume
  conflict,      // it would leave a state that a transition of higher priority leaves
  not_drawn,     // it was enabled, but the draw by game:weight fell to another
};

/// A transition of an active state that matched the event, and what became of it.
struct Candidate {
  Index transition = no_index;
  Verdict verdict = Verdict::taken;
  Index by = no_index;  // the transition that prevailed; for `handled`, the state
  Duration remaining;   // for `too_early` and `cooling_down`
  Payload readings;     // what its `game` cond read, such as on_floor = false
};

/// Override what you need. An observer must not change the machine. An observed machine plans each
/// step afresh, which is slower but behaves the same; other machines pay nothing.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = default;
  Observer& operator=(const Observer&) = default;
  virtual ~Observer() = default;

  /// Whether it also hears of the selections, exits, transitions and entries of invoked charts,
  /// with the view of each. The answer must not change while it is attached.
  virtual bool watches_invoked_charts() const { return false; }

  /// Transitions were selected for `event`, which tests false when they are eventless.
  virtual void on_select(const View& /*machine*/, const Event& /*event*/,
                         std::span<const Candidate> /*candidates*/) {}
  /// The game called `go_to`, whose exits and entries follow.
  virtual void on_go_to(const View& /*machine*/, Index /*state*/) {}
  virtual void on_exit(const View& /*machine*/, Index /*state*/) {}
  virtual void on_transition(const View& /*machine*/, Index /*transition*/) {}
  virtual void on_enter(const View& /*machine*/, Index /*state*/) {}
  /// A top-level final state was reached. The exit that follows is the clean-up.
  virtual void on_finish(const View& /*machine*/) {}
  /// Also for the charts that the machine invoked.
  virtual void on_log(const View& /*machine*/, const LogEntry& /*entry*/) {}
  /// The game called `start`, `send`, `step`, `update`, `set`, `go_to`, `finish` or `stop`, and the
  /// machine has not yet acted on it. `on_return` follows.
  virtual void on_call(const View& /*machine*/) {}
  virtual void on_return(const View& /*machine*/) {}
  /// The state was replaced from a snapshot or a save file, or the chart by a hot reload.
  virtual void on_replace(const View& /*machine*/) {}
};

}  // namespace strata
