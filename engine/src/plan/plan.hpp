// What the plan cache remembers: configurations, the tests that an event leads through, and the
// flat list of calls at the end of them.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>

#include "base/assert.hpp"
#include "plan/guard_filter.hpp"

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

/// Something that a selection asks: a part of a guard with no `&&`, `||` or `!` left at its top, or
/// whether a state's `handle` hooks take the event.
struct Question {
  const Expr* condition = nullptr;
  Index handler = no_index;
};

enum class DecisionKind : std::uint8_t {
  idle,  // nothing takes the event
  plan,
  question,  // a test that may run user code or fail
  // The rest only read memory. The first four ask whether `left` is in a range, unless `negated`.
  member_bool,
  member_i32,
  member_f32,
  number,
  two_numbers,  // whether `left op right`
  alarm,        // whether the deadline at `left` has been reached
};

/// Written once, under the cache's lock, and read without it. Null until it has been planned.
using Edge = std::atomic<const Decision*>;

/// A number in the game's object or in the block.
struct Operand {
  std::uint32_t offset = 0;
  Storage storage = Storage::f64;
  bool in_block = false;
};

struct Test {
  DecisionKind kind = DecisionKind::idle;
  bool negated = false;
  bool with_next = false;  // in `Node::other_tests`: it passes only if the next test passes too
  bool in_f32 = false;     // of `two_numbers`: one is a C++ float, so the other is rounded to one
  Operand left;
  double low = 0;
  double high = 0;
  std::uint32_t first = 0;  // the same range in integers: `first` to `first + width`, wrapping
  std::uint32_t width = 0;
  Op op = Op::equal;
  Operand right;
};

/// The start of a Leaf, of a Fork, or all there is for `idle`.
struct Decision {
  DecisionKind kind = DecisionKind::idle;
};

struct Fork : Decision {
  mutable std::array<Edge, 3> edges{};  // by Answer
  Test test;
  Question question;
  const Fork* parent = nullptr;
  Answer from_parent = Answer::no;
};

/// Its plan's calls follow it in memory, so that the first is one load nearer.
struct alignas(plan_alignment) Leaf : Decision {
  Plan plan;

  std::span<const Call> calls() const {
    return {reinterpret_cast<const Call*>(this + 1), plan.calls.size()};
  }
};

/// Skips the tests of the eventless guards: the outcomes of a few range tests, as a pattern of
/// bits, lead straight to the plan.
struct Shortcut {
  GuardFilter key;
  mutable std::array<Edge, 1U << GuardFilter::capacity>
      ends{};  // by pattern; null until one is seen
};

/// An interned configuration with its history. One Edge for each event follows it in memory.
/// Machines whose configuration is not interned point to one of `PlanCache`'s stand-ins.
struct Node {
  EventFilter filter;  // first, where <strata/detail/core.hpp> looks for it
  MachineStatus status = MachineStatus::running;
  bool has_eventless = false;
  bool watches_time = false;          // a guard that is polled reads Elapsed()
  bool filter_decides = false;        // no need to look past `guard_filter`
  Index number = no_index;            // counts the interned nodes; no_index for a stand-in
  const Decision* nothing = nullptr;  // an edge that leads here leaves nothing at all to do
  mutable Edge eventless{};
  const Shortcut* shortcut = nullptr;
  ConstConfiguration configuration;
  std::span<const Hook> step_hooks;
  std::span<const Hook> update_hooks;
  GuardFilter guard_filter;
  std::span<const Test> other_tests;  // what no RangeTest can express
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
  Edge& edge(Index event) const { return event == no_index ? eventless : event_edge(event); }
};

}  // namespace strata::detail::inline plan
