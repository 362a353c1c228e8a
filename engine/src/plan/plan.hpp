// What the plan cache remembers: configurations, the questions that an event leads through, and the
// flat list of calls at the end of them.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>

#include "base/assert.hpp"
#include "program/program_data.hpp"
#include "strata/detail/instance.hpp"

namespace strata::detail::inline plan {

struct Decision;
struct Node;

/// The cache rounds each size up to this, so what must lie next to its neighbour is aligned to it.
constexpr std::size_t plan_alignment = 8;

/// The states and transitions of a microstep. Running a plan seldom reads them.
struct Route {
  std::span<const Index> exits;
  std::span<const Index> transitions;
  std::span<const Entry> entries;
};

struct Plan {
  std::span<const Call> calls;
  const Node* next = nullptr;
  const Route* route = nullptr;
  /// The words of the block that record when its states were entered, if they are few and
  /// consecutive. Otherwise one of the calls sets them.
  Index first_stamp = 0;
  Index end_stamp = 0;
};

enum class Answer : std::uint8_t { no, yes, failed };

enum class DecisionKind : std::uint8_t {
  idle,  // nothing takes the event
  plan,
  fork,
  far_fork,  // the code of the fork before it returns, where otherwise it would go straight on
};

/// Every so many forks are far, which keeps the stack shallow.
constexpr std::size_t forks_in_a_row = 8;

/// The start of a Leaf, of a Fork, or all there is for `idle`.
struct Decision {
  DecisionKind kind = DecisionKind::idle;
};

/// Written once, under the cache's lock, and read without it. Null until it has been planned.
using Edge = std::atomic<const Decision*>;

struct Fork : Decision {
  /// The code of a part of a guard that has no `&&`, `||` or `!` left at its top, or of whether a
  /// state's `handle` hooks take the event.
  const Instruction* question = nullptr;
  mutable std::array<Edge, 3> edges{};  // by Answer
  const Fork* parent = nullptr;
  Answer from_parent = Answer::no;

  const Decision* after(Answer answer) const {
    return edges[static_cast<std::size_t>(answer)].load(std::memory_order_acquire);
  }
};

/// Its plan's calls follow it in memory, so that the first is one load nearer.
struct alignas(plan_alignment) Leaf : Decision {
  Plan plan;

  std::span<const Call> calls() const {
    return {reinterpret_cast<const Call*>(this + 1), plan.calls.size()};
  }
};

/// Passes the members of a crowd for which an eventless guard may hold or call the game.
struct GuardFilter {
  bool passes_none() const { return code.empty() && !passes_all; }

  /// Pure, and without jumps. A member passes if the result of any branch is true.
  std::span<const Instruction> code;
  bool passes_all = false;
};

/// An interned configuration with its history. One Edge for each event follows it in memory.
/// Machines whose configuration is not interned point to one of `PlanCache`'s stand-ins.
struct Node {
  EventFilter filter;  // first, where <strata/detail/core.hpp> looks for it
  MachineStatus status = MachineStatus::running;
  bool has_eventless = false;  // this and the next two are as in LinkedState
  bool has_polled = false;
  bool watches_time = false;
  bool is_plain = false;    // it is interned, and a step has no child or invariant to see to
  Index number = no_index;  // counts the interned nodes; no_index for a stand-in
  const Decision* nothing = nullptr;  // an edge that leads here leaves nothing at all to do
  /// The first is for when no timer is due. It asks nothing about a game:after that stands alone.
  mutable std::array<Edge, 2> eventless{};
  std::span<const Hook> step_hooks;
  std::span<const Index> alarms;  // as `ProgramData::for_each_alarm`
  std::span<const Hook> update_hooks;
  ConstConfiguration configuration;
  mutable std::atomic<const GuardFilter*> guard_filter = nullptr;  // made when a crowd needs it
  const Node* next_in_bucket = nullptr;

  bool interned() const { return number != no_index; }
  Edge& event_edge(Index event) const {
    STRATA_ASSERT(event != no_index);
    return reinterpret_cast<Edge*>(const_cast<Node*>(this) + 1)[event];
  }
  /// Whether the cache knows that an event takes no transition here, and calls nothing.
  bool ignores(Index event) const {
    return event_edge(event).load(std::memory_order_relaxed) == nothing;
  }
  /// For an event, or with no_index for the eventless transitions of a machine.
  Edge& edge(Index event, const Instance& of) const {
    return event != no_index ? event_edge(event) : eventless[of.wake <= of.now ? 1 : 0];
  }
};

/// Whether only its timer can enable a transition: it has a game:every, or a game:after alone.
inline bool waits_for_timer(const ChartData& chart, const Transition& transition) {
  const Expr& guard = transition.guard;
  return transition.repeats || (guard.op == Op::reached && !chart.alarms[guard.index].is_cooldown);
}

}  // namespace strata::detail::inline plan
