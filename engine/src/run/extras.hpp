// The part of a machine that has no fixed size. A machine gets its Extras when it first needs them,
// so one whose chart has no queue, string or child takes no memory for them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <list>
#include <memory>
#include <memory_resource>
#include <string>
#include <vector>

#include "events/queues.hpp"
#include "plan/plan_cache.hpp"
#include "run/child_list.hpp"
#include "run/failure.hpp"
#include "run/fields.hpp"
#include "strata/detail/core.hpp"
#include "strata/limits.hpp"
#include "strata/observer.hpp"

namespace strata::detail::inline run {

/// Holds nothing between calls.
struct Scratch {
  explicit Scratch(std::pmr::memory_resource* memory)
      : planner(memory),
        replies(memory),
        calls(memory),
        texts(memory),
        failure(memory),
        candidates(memory),
        readings(memory),
        cycle(memory),
        start_values(memory) {}

  Planner planner;
  std::pmr::vector<Reply> replies;
  std::pmr::vector<Call> calls;
  Plan plan;  // one that was made afresh
  Route route;

  std::pmr::vector<std::pmr::vector<char>> texts;  // `Run::texts_used` of them are in use
  std::size_t text_bytes = 0;
  FailureDetails failure;
  std::array<double, limits::kept_numbers + 3> kept{};  // of `Op::keep`; an assignment has 3 more

  // For observers.
  std::pmr::vector<Candidate> candidates;
  std::pmr::vector<Field> readings;

  /// The last distinct transitions before the microstep limit.
  std::pmr::vector<std::pair<const ChartData*, Index>> cycle;

  // Of a start that waits for a callback to return.
  PackedEvent start_values;
  std::int64_t start_time = 0;
};

/// What snapshots, saves and hot reload keep.
struct SavedExtras {
  explicit SavedExtras(Recycler* memory)
      : children(memory),
        buffered(memory),
        timers(memory),
        external(memory),
        current(memory),
        strings(memory),
        configuration(memory) {}

  Children children;                 // what each step looks at comes first
  std::pmr::list<Delayed> buffered;  // oldest first; may hold some that have expired
  Timers timers;
  MachineFields fields;
  EventQueue external;  // empty between calls, once started
  PackedEvent current;  // the last event; part of the state only if `ChartData::keeps_event`
  std::pmr::vector<std::pmr::string> strings;
  std::pmr::vector<Index> configuration;  // while the node is `uncached` or `finished`
  std::unique_ptr<ScriptSession> script;
};

/// Who watches the machine. It outlasts a restore, a load and a reload.
struct ObservingExtras {
  std::pmr::vector<Observer*> observers;
};

/// What calls work with. Dropping it between two calls would change no result.
struct WorkingExtras {
  explicit WorkingExtras(std::pmr::memory_resource* memory) : internal(memory), to_invoke(memory) {}

  EventQueue internal;                // empty between calls
  std::pmr::vector<Index> to_invoke;  // likewise
  std::uint64_t event_count = 0;      // changes with `current`, so that scripts rebuild `_event`
  std::size_t rejoin_wait = 0;        // microsteps until a full plan cache is searched again
  std::size_t invocation_room = 0;    // of the root: how many may start before they are counted
  std::size_t children_bytes = 0;     // of the root: at least what all invoked charts hold
  Scratch* scratch = nullptr;
  bool asked_for = true;  // by `extras_of`, since a crowd last found that they hold nothing
};

/// A base of its own, so that it is made before the parts that allocate from it.
struct ExtrasMemory {
  Recycler memory;
};

struct Extras : ExtrasMemory, SavedExtras, ObservingExtras, WorkingExtras {
  explicit Extras(std::pmr::memory_resource* upstream)
      : ExtrasMemory{Recycler(upstream)},
        SavedExtras(&memory),
        ObservingExtras{std::pmr::vector<Observer*>(&memory)},
        WorkingExtras(&memory) {}
  Extras(const Extras&) = delete;
  Extras& operator=(const Extras&) = delete;
  ~Extras() { destroy(memory.upstream(), scratch); }
};

/// The only way to put something into Extras that hold nothing.
inline Extras& extras_of(Instance& instance) {
  if (instance.extras == nullptr) instance.extras = create<Extras>(instance.program->memory);
  instance.extras->asked_for = true;
  return *instance.extras;
}

/// Empty before the start and after a stop.
inline ConstConfiguration configuration_of(const Instance& instance) {
  const Node& node = *instance.node;
  if (node.interned() || node.status == MachineStatus::unstarted ||
      node.status == MachineStatus::stopped)
    return node.configuration;
  STRATA_ASSERT(instance.extras != nullptr);
  return instance.extras->configuration;
}

/// A moved-from machine gave its storage away.
inline bool has_storage(const Instance& instance) { return instance.block != nullptr; }

inline bool is_observed(const Instance& instance) {
  return instance.extras != nullptr && !instance.extras->observers.empty();
}

inline bool has_children(const Instance& instance) {
  return instance.extras != nullptr && !instance.extras->children.empty();
}

inline bool has_kept_event(const Instance& instance) {
  return instance.program->chart->keeps_event && instance.extras->current.event != no_index;
}

inline std::size_t count_buffered(const Instance& instance) {
  if (instance.extras == nullptr || instance.extras->buffered.empty()) return 0;
  const auto& buffered = instance.extras->buffered;
  return static_cast<std::size_t>(
      std::count_if(buffered.begin(), buffered.end(),
                    [&](const Delayed& one) { return one.due > instance.now; }));
}

/// Forgets the buffered events whose time is up.
inline void drop_expired(Instance& instance) {
  instance.extras->buffered.remove_if([&](const Delayed& one) { return one.due <= instance.now; });
}

/// Whether Extras hold any of the state besides the configuration.
inline bool has_growing_state(const Instance& instance) {
  const Extras* const extras = instance.extras;
  return extras != nullptr && (!extras->external.empty() || !extras->timers.empty() ||
                               count_buffered(instance) > 0 || !extras->strings.empty() ||
                               !extras->children.empty() || extras->fields != MachineFields() ||
                               extras->script != nullptr || has_kept_event(instance));
}

template <class Visit>
void for_each_invoked_session(Extras& extras, const Visit& visit) {
  for (Child& child : extras.children) {
    if (!child.session) continue;
    Instance& session = child.session->instance;
    visit(session);
    if (session.extras != nullptr) for_each_invoked_session(*session.extras, visit);
  }
}

/// Visits a machine and every chart that it has invoked, parents first. `visit` may run no user
/// code.
template <class AnInstance, class Visit>
[[gnu::always_inline]] inline void for_each_session(AnInstance& instance, const Visit& visit) {
  visit(instance);
  if (has_children(instance)) [[unlikely]]
    for_each_invoked_session(*instance.extras, visit);
}

}  // namespace strata::detail::inline run
