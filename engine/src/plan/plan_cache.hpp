// Remembers what the planner said, within a memory budget.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <mutex>
#include <span>
#include <vector>

#include "plan/plan.hpp"

namespace strata::detail::inline plan {

struct Reply {
  const Instruction* question = nullptr;
  Answer answer = Answer::no;
};

/// Only grows, so what it hands out stays valid. Reading takes no lock; adding takes one, and calls
/// no user code while it holds it.
class PlanCache {
 public:
  explicit PlanCache(const ProgramData& program);
  PlanCache(const PlanCache&) = delete;
  PlanCache& operator=(const PlanCache&) = delete;
  ~PlanCache();

  /// The node of a configuration, or null if it is new and the cache is full.
  const Node* intern(ConstConfiguration configuration);
  /// The node of a configuration that was interned, and so is legal; null for any other.
  const Node* find(ConstConfiguration configuration) const;

  /// Makes `edge` lead through `replies` to a copy of `plan`, or to nothing being taken if that is
  /// null. Does nothing once the cache is full.
  void remember(Edge& edge, std::span<const Reply> replies, const Plan* plan);

  /// Gives a node a copy of its filter, unless it has one or the cache is full.
  void remember(const Node& node, GuardFilter filter);

  bool full() const { return full_.load(std::memory_order_relaxed); }
  std::size_t bytes() const { return bytes_.load(std::memory_order_relaxed); }

  // Stand-ins, with no edges planned. The last two keep their configuration in the machine's
  // Extras.
  const Node* unstarted = nullptr;
  const Node* stopped = nullptr;
  const Node* uncached = nullptr;
  const Node* finished = nullptr;
  /// The plan that starts a machine.
  Edge start{};

 private:
  /// A page fills from both ends, so that what events read is dense in the processor's cache.
  enum class Use : std::uint8_t { often, seldom };

  struct Page {
    std::byte* data;
    std::size_t bytes;
  };

  const Node* find(const std::atomic<const Node*>& bucket, ConstConfiguration configuration) const;
  std::size_t node_bytes() const;
  Node* make_node(MachineStatus status);
  std::span<const Hook> copy_hooks(ConstConfiguration configuration, HookKind kind);
  const Decision* make_leaf(const Plan* plan);
  bool reserve(std::size_t needed);
  void* allocate(std::size_t size, Use use = Use::often);
  template <class T>
  std::span<const T> copy(std::span<const T> items, Use use = Use::often);

  const ProgramData& program_;
  std::pmr::vector<std::atomic<const Node*>> buckets_;
  std::pmr::vector<Page> pages_;
  std::span<std::byte> free_;  // the rest of the last page
  std::atomic<std::size_t> bytes_ = 0;
  std::atomic<bool> full_ = false;
  Index node_count_ = 0;
  Decision idle_;
  Decision unreached_;  // no edge leads to it
  std::mutex mutex_;
};

}  // namespace strata::detail::inline plan
