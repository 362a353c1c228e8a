// Many characters on one chart.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "strata/detail/crowd_core.hpp"
#include "strata/object_span.hpp"
#include "strata/program.hpp"

namespace strata {

/// Runs one program on an array of the game's own objects, several times as fast as a loop of
/// machines. Each member sees just what a lone machine would; the order between members is fixed
/// but unspecified. Members share one clock, until one is given a time scale.
///
/// The crowd holds no pointer to the objects: each call takes the whole array, and a member drives
/// the element at its index. No callback gets an element without a member. A callback may add,
/// remove and send; if it moves the array, it must pass the new one to the crowd before it returns.
/// A stale handle is logged and refused. If a callback throws, its member is stopped, the call does
/// its work for all the others, and then the first exception goes on to the caller.
template <class T>
class Crowd {
 public:
  explicit Crowd(const Program<T>& program) : core_(detail::shared_data_of(program)) {}

  /// Starts a member on `objects[index]`, which must have none. One that is added during a step is
  /// first stepped in the next. By default each member's `Math.random()` has a different seed.
  Member add(ObjectSpan<T> objects, std::size_t index, std::optional<std::uint64_t> seed = {}) {
    return core_.add(detail::erased(objects), index, {}, seed);
  }
  /// The same with start values, as `Machine::start` takes them.
  Member add(ObjectSpan<T> objects, std::size_t index, StartValues values,
             std::optional<std::uint64_t> seed = {}) {
    return core_.add(detail::erased(objects), index, values, seed);
  }
  /// Exits the member's states, and starts it again at its present time. Its handle stays valid.
  Outcome restart(ObjectSpan<T> objects, Member member, StartValues values = {}) {
    return core_.restart(detail::erased(objects), member, values);
  }
  /// Exits the member's states at once. No hook sees its object afterwards.
  Outcome remove(ObjectSpan<T> objects, Member member) {
    return core_.remove(detail::erased(objects), member);
  }

  /// Gives a member another index, which must have none, as when an array fills a hole with its
  /// last element. Move the object too. Runs no user code, and is not for callbacks. Returns the
  /// new handle, which tests false if the move was refused; the old one goes stale.
  Member move(ObjectSpan<T> objects, Member member, std::size_t index) {
    return core_.move(detail::erased(objects), member, index);
  }

  /// From inside a callback these queue, and the events are taken before the outer call returns.
  Outcome send(ObjectSpan<T> objects, Member member, EventRef event, Payload payload = {}) {
    return core_.send(detail::erased(objects), member, event, payload);
  }
  Outcome send_all(ObjectSpan<T> objects, EventRef event, Payload payload = {}) {
    return core_.send_all(detail::erased(objects), event, payload);
  }

  Outcome offer(ObjectSpan<T> objects, Member member, const Message& message) {
    return core_.offer(detail::erased(objects), member, message);
  }

  /// From the next step on, the member's time passes this many times as fast as the crowd's, up to
  /// `limits::time_scale`. At 0 it is not stepped, though it still takes events.
  Outcome set_time_scale(Member member, double scale) {
    return core_.set_time_scale(member, scale);
  }
  double time_scale(Member member) const { return core_.time_scale(member); }

  /// As on a Machine, for every member.
  Outcome step(ObjectSpan<T> objects, Duration dt) {
    return core_.step(detail::erased(objects), dt);
  }
  Outcome update(ObjectSpan<T> objects, Duration dt) {
    return core_.update(detail::erased(objects), dt);
  }

  /// `step` and `update` for a job system: call one for each part below `parts()`, on any threads.
  /// Meanwhile callbacks may not add members, and may touch only those of their own part.
  Outcome step_part(ObjectSpan<T> objects, std::size_t part, Duration dt) {
    return core_.step_part(detail::erased(objects), part, dt);
  }
  Outcome update_part(ObjectSpan<T> objects, std::size_t part, Duration dt) {
    return core_.update_part(detail::erased(objects), part, dt);
  }
  std::size_t parts() const { return core_.parts(); }

  /// As on a Machine, for one member.
  Outcome set(ObjectSpan<T> objects, Member member, VariableRef variable, Value value) {
    return core_.set(detail::erased(objects), member, variable, value);
  }
  Outcome finish(ObjectSpan<T> objects, Member member, Invocation invocation,
                 Payload payload = {}) {
    return core_.finish(detail::erased(objects), member, invocation, payload);
  }
  /// Not for callbacks.
  Outcome go_to(ObjectSpan<T> objects, Member member, StateRef state) {
    return core_.go_to(detail::erased(objects), member, state);
  }
  void observe(Member member, Observer& observer) { core_.observe(member, observer, true); }
  void unobserve(Member member, Observer& observer) { core_.observe(member, observer, false); }

  /// A stale member reads as a stopped machine.
  View view(ObjectSpan<const T> objects, Member member) const {
    return core_.view(detail::erased(objects), member);
  }
  bool active(Member member, StateRef state) const { return core_.view({}, member).active(state); }

  std::size_t count(StateRef state) const { return core_.count(state); }
  /// Calls `visit(Member)` for each member that is in a state now, in order of index. It may change
  /// the crowd; members that it removes are skipped.
  template <class Visit>
  void for_each_in(StateRef state, Visit visit) const {
    for (const Member member : core_.members_in(state))
      if (contains(member)) visit(member);
  }

  std::size_t size() const { return core_.size(); }
  Duration time() const { return core_.time(); }
  bool contains(Member member) const { return core_.contains(member); }
  /// The member at an index; it tests false if there is none.
  Member member_at(std::size_t index) const { return core_.member_at(index); }
  /// The lowest index without a member. It may be one past the end of the objects.
  std::size_t free_index() const { return core_.free_index(); }

 private:
  friend struct detail::Access;

  detail::CrowdCore core_;
};

}  // namespace strata
