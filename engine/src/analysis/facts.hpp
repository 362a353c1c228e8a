// What the guards that one step has met say about the game's inputs.
#pragma once

#include <unordered_map>
#include <vector>

#include "analysis/budget.hpp"
#include "analysis/solver.hpp"

namespace strata::detail::analysis {

/// A set of conditions that hold. Equal sets have equal numbers.
using FactSet = Index;
inline constexpr FactSet no_facts = 0;

class Facts {
 public:
  /// What is known once a condition has gone either way; no_index for a way that it cannot go.
  struct Split {
    FactSet yes = no_index;
    FactSet no = no_index;
  };

  Facts(Terms& terms, Budget& budget) : terms_(terms), budget_(budget), solver_(terms), sets_(1) {}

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
  Budget& budget_;
  Solver solver_;
  std::vector<Set> sets_;
  std::unordered_map<Hash, FactSet> by_hash_;
  std::unordered_map<std::uint64_t, Split> answers_;
};

}  // namespace strata::detail::analysis
