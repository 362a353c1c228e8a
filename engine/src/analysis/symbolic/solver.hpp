// Decides whether some values of the game's inputs make several conditions hold together.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "analysis/symbolic/terms.hpp"

namespace strata::detail::analysis::inline symbolic {

/// A condition and the truth value that it must have.
struct Claim {
  Term term = always;
  bool truth = true;
};

/// Exact for terms that are compared with constants. It does not see that `x * 2` depends on `x`,
/// and gives up on hard problems; both can only turn a "no" into a "yes".
class Solver {
 public:
  explicit Solver(const Terms& terms) : terms_(terms) {}

  /// Where there is a choice, what already holds under `preferred` is tried first.
  bool satisfiable(std::span<const Term> conditions, const Terms::Valuation& preferred = {});
  /// After a "yes": outcomes of tests that together make the conditions hold.
  std::span<const Claim> tests() const { return tests_; }
  /// The terms that the last question looked at.
  std::size_t effort() const { return effort_; }

 private:
  struct Range {
    double low = 0;
    double high = 0;
    std::size_t holes = 0;  // how many tests exclude one value
    bool tested = false;
  };

  bool assume(Term term, bool truth);
  bool assume_test(Term test, bool truth);
  bool has_room(Term subject, const Range& range);
  bool choose_from(std::size_t next, const Terms::Valuation& preferred);
  void retract(std::size_t tests, std::size_t alternatives);

  const Terms& terms_;
  std::vector<Claim> tests_;
  std::vector<Range> replaced_;     // for each of `tests_`, the range of its subject before it
  std::vector<Range> ranges_;       // by subject
  std::vector<Term> alternatives_;  // conjunctions of which one side must be false
  std::size_t effort_ = 0;
  std::size_t guesses_ = 0;
};

}  // namespace strata::detail::analysis::inline symbolic
