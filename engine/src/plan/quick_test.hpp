// Guards that come down to one load and one comparison.
#pragma once

#include <cstddef>
#include <cstdint>

#include "plan/plan.hpp"

namespace strata::detail::inline plan {

/// The quickest way to answer a question.
Test make_test(const ProgramData& program, const Question& question);

/// `left op right`, for the six comparisons.
template <class T>
[[gnu::always_inline]] inline bool ordered(Op op, const T& left, const T& right) {
  switch (op) {
    case Op::less:
      return left < right;
    case Op::less_equal:
      return left <= right;
    case Op::greater:
      return left > right;
    case Op::greater_equal:
      return left >= right;
    default:
      return (left == right) == (op == Op::equal);
  }
}

/// Where a walk through the cache has got to. It is two words, so that it travels in registers.
struct DecisionPath {
  const Decision* decision = nullptr;  // null where the cache's knowledge ends
  std::uintptr_t came_from = 0;        // the address of a Fork plus its Answer; 0 at the start

  const Fork* last_fork() const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is that of a Fork
    return reinterpret_cast<const Fork*>(came_from / alignof(Fork) * alignof(Fork));
  }
  Answer last_answer() const { return static_cast<Answer>(came_from % alignof(Fork)); }

  void follow(Answer given) {
    const auto* const fork = static_cast<const Fork*>(decision);
    came_from = reinterpret_cast<std::uintptr_t>(fork) + static_cast<std::size_t>(given);
    decision = fork->edges[static_cast<std::size_t>(given)].load(std::memory_order_acquire);
  }
  bool is_at_quick_test() const {
    return decision != nullptr && decision->kind > DecisionKind::question;
  }
  bool is_at(DecisionKind kind) const { return decision != nullptr && decision->kind == kind; }
};

/// Follows the tests that only read memory.
DecisionPath pass_quick_tests(DecisionPath path, const void* object, const std::uint64_t* block,
                              std::int64_t now);

/// Whether the guard filter alone shows that a node has no eventless transition to take.
[[gnu::always_inline]] inline bool plainly_rests(const Node& node, const void* object) {
  return node.filter_decides ? !node.guard_filter.passes(object) : !node.has_eventless;
}

/// As far as the cache can tell what an event leads to without running user code.
[[gnu::always_inline]] inline DecisionPath known_path(const Node& node, const Instance& instance,
                                                      const void* object, Index event) {
  Edge* end = nullptr;
  if (event == no_index && node.shortcut != nullptr) {
    end = &node.shortcut->ends[node.shortcut->key.pattern(object)];
    if (const Decision* known = end->load(std::memory_order_acquire)) return {known};
  }
  DecisionPath path{node.edge(event).load(std::memory_order_acquire)};
  if (path.is_at_quick_test()) path = pass_quick_tests(path, object, instance.block, instance.now);
  if (end != nullptr) end->store(path.decision, std::memory_order_release);
  return path;
}

}  // namespace strata::detail::inline plan
