// Playing without a window.
#pragma once

#include "sim/session.hpp"
#include "strata/observer.hpp"

namespace platformer {

/// Prints each entry and exit, as `+Run` or `-Idle`.
class ChangePrinter final : public strata::Observer {
 public:
  void on_enter(const strata::View& machine, strata::Index state) override;
  void on_exit(const strata::View& machine, strata::Index state) override;
};

/// Plays the built-in script as fast as it can, and returns whether that reached the goal.
bool play_script(Session& session);

}  // namespace platformer
