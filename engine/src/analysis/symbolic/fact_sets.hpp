// Remembers which way the conditions met so far have gone, as a set of facts about the game's
// inputs, and tells which ways the next condition can still go.
#pragma once

#include <unordered_map>
#include <vector>

#include "analysis/symbolic/budget.hpp"
#include "analysis/symbolic/solver.hpp"

namespace strata::detail::analysis::inline symbolic {

/// A set of conditions that hold. Equal sets have equal numbers.
using FactSet = Index;
inline constexpr FactSet no_facts = 0;

class FactSets {
 public:
  /// What is known once a condition has gone either way; no_index for a way that it cannot go.
  struct Split {
    FactSet yes = no_index;
    FactSet no = no_index;
  };

  FactSets(Terms& terms, SearchBudget& budget)
      : terms_(terms), budget_(budget), solver_(terms), sets_(1) {}

  Split split(FactSet known, Term condition);
  /// Oldest first.
  std::vector<Term> list(FactSet known) const;

 private:
  struct Set {
    FactSet rest = no_index;
    Term newest = always;
    Hash hash = 0;  // the same in any order
  };

  std::vector<Term> bearing_on(Term condition, FactSet known);
  FactSet add(FactSet known, Term condition);

  Terms& terms_;
  SearchBudget& budget_;
  Solver solver_;
  std::vector<Set> sets_;
  std::unordered_map<Hash, FactSet> by_hash_;
  std::unordered_map<std::uint64_t, Split> answers_;
};

}  // namespace strata::detail::analysis::inline symbolic
