// Tells observers what became of each transition that matched an event.
#pragma once

#include <span>

#include "run/run.hpp"

namespace strata::detail::inline run {

/// Listens to one selection. It evaluates nothing itself, so observing changes no behaviour.
class Explanation {
 public:
  explicit Explanation(Run& run);
  Explanation(const Explanation&) = delete;
  Explanation& operator=(const Explanation&) = delete;

  /// `last` is the part of the guard that settled it.
  void guard_answered(Index transition, Answer answer, const Expr* last);
  void drawn(std::span<const Index> enabled, Index winner);
  void handled(Index state);
  void preempted(Index loser, Index winner);
  void report(Index event, std::span<const Index> selected);

 private:
  Candidate passed_over(Index transition, std::span<const Index> fired) const;

  Run& run_;
  Scratch& scratch_;
  TextScope texts_;
  StackArena arena_;
  std::pmr::vector<Candidate> known_;
  std::pmr::vector<std::size_t> reading_ends_;  // for each guard that was asked
  std::pmr::vector<Index> handlers_;
  std::pmr::vector<std::pair<Index, Index>> conflicts_;
};

/// Notes a value that a guard read.
void note_reading(Run& run, const Expr& expr, Value value, std::span<const Value> arguments = {});

}  // namespace strata::detail::inline run
