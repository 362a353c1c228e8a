// A live view of a machine, for games that use Dear ImGui. Link strata::imgui.
#pragma once

#include <deque>
#include <span>
#include <string>

#include "strata/machine.hpp"
#include "strata/observer.hpp"

namespace strata::imgui {

/// A window with the state tree, running timers, recent transitions and variables. Keep one for
/// each machine, and call `overlay.show("Player", machine, player)` once a frame.
class Overlay final : public Observer {
 public:
  /// Also observes the machine from now on, so the overlay must last for as long as that runs.
  template <class T>
  void show(const char* title, Machine<T>& machine, const T& object) {
    machine.observe(*this);
    show(title, machine.view(object));
  }

  /// For a crowd member, say. Transitions are listed only if the overlay observes it.
  void show(const char* title, const View& machine) const;
  /// The same without a window of its own, to go inside one of the game's.
  void show_contents(const View& machine) const;

  void on_select(const View& machine, const Event& event,
                 std::span<const Candidate> candidates) override;
  void on_replace(const View& machine) override;

 private:
  struct Taken {
    Duration time;
    std::string route;  // "Run > Jump"
    std::string cause;
  };

  std::deque<Taken> recent_;  // newest first
};

}  // namespace strata::imgui
