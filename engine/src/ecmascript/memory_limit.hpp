// How much memory a runtime's scripts may keep.
#pragma once

#include <quickjs.h>

#include <cstddef>

namespace strata::detail::js {

/// QuickJS does not survive the failure of every small allocation. So it is given some slack past
/// the limit, and scripts are failed between allocations, once they are found to be over it.
///
/// A chart that keeps too much gets one grace, in which to hear of it and free something. If it
/// uses that up as well, memory is exhausted and no more scripts may run.
class MemoryLimit {
 public:
  MemoryLimit(JSRuntime* runtime, std::size_t bytes);

  /// Whether nothing needs a `review`.
  bool at_ease() const { return !in_grace() && !holds_more_than(limit_); }
  /// Whether too much is in use even after collecting garbage.
  bool passed() const;
  /// For the end of a script. False if it left too much in use.
  bool review();
  bool exhausted() { return exhausted_ && (exhausted_ = holds_more_than(allowed_)); }

  /// A little more, for ending a script that has used up the slack.
  void open_reserve(bool open);

  /// While one exists there is room for a copy of everything, for the engine's own work.
  class Loan {
   public:
    explicit Loan(MemoryLimit& memory) : memory_(memory) { memory_.lend(1); }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() { memory_.lend(-1); }

   private:
    MemoryLimit& memory_;
  };

 private:
  bool in_grace() const { return allowed_ != limit_; }
  bool holds_more_than(std::size_t bytes) const;
  void lend(int change);
  void update_ceiling();

  JSRuntime* runtime_;
  std::size_t limit_;
  std::size_t allowed_;      // the limit, or more during the grace
  std::size_t ceiling_ = 0;  // where QuickJS fails allocations
  int loans_ = 0;
  bool reserve_open_ = false;
  bool exhausted_ = false;
};

}  // namespace strata::detail::js
