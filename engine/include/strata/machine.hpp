// One character's run of a chart.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "strata/detail/binding.hpp"
#include "strata/detail/core.hpp"
#include "strata/program.hpp"

namespace strata {

/// Small and movable; holds no pointer to its object, which each call passes in. A callback may
/// send to, stop or destroy the machine that called it; to move it, see `follow`. Destruction calls
/// no user code.
template <class T>
class Machine {
 public:
  explicit Machine(const Program<T>& program) : core_(detail::shared_data_of(program)) {
    seed(detail::next_seed(*core_.owner));
  }

  /// Gives variables their initial values, enters the initial states, then takes the events that
  /// were sent beforehand. A machine that stopped or finished starts afresh. `values`, such as
  /// `{{"hp", 50}}`, replace initial values before anything reads them.
  Outcome start(T& object, StartValues values = {}) {
    return detail::start(core_.instance, std::addressof(object), values);
  }
  /// `stop`, then `start`.
  Outcome restart(T& object, StartValues values = {}) {
    return detail::restart(core_.instance, std::addressof(object), values);
  }

  /// For a callback that has moved the running machine or its object, as growing their vector does:
  /// says where the object is now. A machine that has moved and is not told stops without its exit
  /// hooks, and logs why. Outside the machine's own callbacks this does nothing.
  void follow(T& object) { detail::follow(core_.instance, std::addressof(object)); }

  /// Runs to completion. From inside a callback, or before `start`, it queues.
  Outcome send(T& object, EventId event) {
    return detail::send_filtered(core_.instance, std::addressof(object), event);
  }
  Outcome send(T& object, EventId event, Payload payload) {
    return detail::send_filtered(core_.instance, std::addressof(object), event, payload);
  }
  Outcome send(T& object, EventRef event, Payload payload = {}) {
    return detail::send(core_.instance, std::addressof(object), event, payload);
  }

  /// As `send`, but a chart that does not declare the event ignores it.
  Outcome offer(T& object, const Message& message) {
    return detail::offer(core_.instance, std::addressof(object), message);
  }

  /// Enters a state as a transition would, for cutscenes, cheats and servers: exits and entries
  /// run, and then the machine runs to completion. Not for the machine's own callbacks.
  Outcome go_to(T& object, StateRef state) {
    return detail::go_to(core_.instance, std::addressof(object), state);
  }

  /// Takes eventless transitions and offers buffered events; then moves the clock from one timer to
  /// the next. The `step` hooks of each state are given the part of `dt` in which it was active.
  Outcome step(T& object, Duration dt) {
    return detail::step(core_.instance, std::addressof(object), dt);
  }

  /// Calls the `update` hooks and handles what they sent. The clock does not move.
  Outcome update(T& object, Duration dt) {
    return detail::update(core_.instance, std::addressof(object), dt);
  }

  /// Exits every active state, innermost first. No hook runs after it returns.
  void stop(T& object) { detail::stop(core_.instance, std::addressof(object)); }

  /// Ends an invocation of the game's own type, and sends its `done.invoke` event.
  Outcome finish(T& object, Invocation invocation, Payload payload = {}) {
    return detail::finish(core_.instance, std::addressof(object), invocation, payload);
  }

  /// Sets a variable of a started machine, or its base if states modify it. Takes no transition.
  /// Refused for one whose game:kind is constant or private.
  Outcome set(T& object, VariableRef variable, Value value) {
    return detail::set(core_.instance, std::addressof(object), variable, value);
  }
  Value get(const T& object, VariableRef variable) const { return view(object).get(variable); }

  /// Nothing if it fails, which is logged. Text stays valid until the machine is next used.
  std::optional<Value> evaluate(T& object, const Expression& expression) {
    return detail::evaluate(core_.instance, std::addressof(object), expression);
  }

  /// Seeds `Math.random()`. By default each machine of a program has a seed of its own, which
  /// depends on how many were made before it. The first has seed 0.
  void seed(std::uint64_t value) { detail::seed(core_.instance, value); }

  /// The observer must outlive the machine or be removed. Neither call is for callbacks.
  void observe(Observer& observer) { detail::observe(core_.instance, &observer); }
  void unobserve(Observer& observer) { detail::unobserve(core_.instance, &observer); }

  View view(const T& object) const { return {core_.instance, std::addressof(object)}; }
  MachineStatus status() const { return view().status(); }
  Duration time() const { return view().time(); }
  bool active(StateRef state) const { return view().active(state); }
  std::vector<std::string_view> leaves() const { return view().leaves(); }
  Duration time_in(StateRef state) const { return view().time_in(state); }
  Timer timer(StateRef state) const { return view().timer(state); }
  Timer cooldown(StateRef target) const { return view().cooldown(target); }

 private:
  friend struct detail::Access;

  View view() const { return {core_.instance, nullptr}; }

  detail::MachineCore core_;
};

}  // namespace strata
