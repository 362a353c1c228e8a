// Allocates the memory of one QuickJS runtime, and keeps its scripts within the memory limit.
#pragma once

#include <quickjs.h>

#include <cstddef>
#include <memory_resource>

namespace strata::detail::ecmascript {

/// QuickJS's own limit is not used, because QuickJS can crash when a small allocation fails, or
/// when it has no memory for the error about a large one. Here scripts get some slack past the
/// limit, and are failed between allocations once they are found to be over it.
///
/// A chart that keeps too much gets extra room once, to handle the error and free something. If it
/// uses that up as well, the heap is exhausted and no more scripts may run.
class Heap {
 public:
  Heap(std::pmr::memory_resource* memory, std::size_t limit);
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;

  /// A runtime that lives on this heap, or null.
  JSRuntime* new_runtime();

  std::size_t used() const { return used_; }
  /// Whether nothing needs a `review`.
  bool at_ease() const { return used_ <= limit_ && allowed_ == limit_ && !refused_; }
  /// Whether an allocation was refused, or too much is in use even after collecting garbage.
  bool passed(JSRuntime* runtime) const;
  /// For the end of a script. False if it passed the limit.
  bool review(JSRuntime* runtime);
  bool exhausted() const { return exhausted_ && used_ > allowed_ && loans_ == 0; }

  /// While one exists there is room for a copy of everything, for the engine's own work.
  class Loan {
   public:
    explicit Loan(Heap& heap) : heap_(heap) { ++heap_.loans_; }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() { --heap_.loans_; }

   private:
    Heap& heap_;
  };

 private:
  template <class Functions>
  static Functions allocator();
  template <class State>
  static void* reallocate(State* state, void* block, std::size_t size);
  void* reallocate(void* block, std::size_t size);
  void* allocate(std::size_t size);
  std::size_t ceiling_for(std::size_t size) const;

  std::pmr::memory_resource* memory_;
  std::size_t limit_;
  std::size_t allowed_;  // the limit, or more while there is extra room
  std::size_t used_ = 0;
  int loans_ = 0;
  bool refused_ = false;  // since the last review
  bool exhausted_ = false;
};

}  // namespace strata::detail::ecmascript
