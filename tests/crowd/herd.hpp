// A crowd of traced actors.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/fixture.hpp"

namespace strata::test {

/// Change `bind` and `options` before the first call, which links them.
class Herd {
 public:
  explicit Herd(std::string_view body) : chart(chart_of(body)) {
    trace_states(bind, chart);
    options.log = log.sink();
  }

  Crowd<Actor>& crowd() {
    if (!held) held.emplace(value_of(bind.link(chart, options)));
    return *held;
  }

  /// Adds members at the end, and forgets what starting them did.
  void grow(std::size_t count) {
    for (; count > 0; --count) {
      actors.emplace_back();
      members.push_back(crowd().add(actors, actors.size() - 1));
      actors.back().trace.take();
    }
  }

  std::size_t index_of(const Actor& actor) const {
    return static_cast<std::size_t>(&actor - actors.data());
  }

  /// What happened to each actor since the last call, with " | " between them.
  std::string traces() {
    std::string all;
    for (Actor& actor : actors) all += (&actor == actors.data() ? "" : " | ") + actor.trace.take();
    return all;
  }

  std::string step(Duration dt) {
    crowd().step(actors, dt);
    return traces();
  }

  Chart chart;
  Bindings<Actor> bind;
  LinkOptions options;
  CapturedLog log;
  std::vector<Actor> actors;
  std::vector<Member> members;
  std::optional<Crowd<Actor>> held;
};

inline constexpr std::string_view two_states = R"(
  <state id="A"><transition event="go" target="B"/></state>
  <state id="B"><transition event="go" target="A"/></state>)";

}  // namespace strata::test
