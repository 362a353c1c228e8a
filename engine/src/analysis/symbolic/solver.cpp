#include "analysis/symbolic/solver.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/assert.hpp"

namespace strata::detail::analysis::inline symbolic {
namespace {

constexpr std::size_t most_guesses = 500;
constexpr double infinity = std::numeric_limits<double>::infinity();

bool is_whole(const TermData& term) { return term.type <= Type::integer; }

double lowest(const TermData& term) {
  if (term.op == Op::sign) return -1;
  const bool is_unsigned =
      term.type == Type::boolean || term.op == Op::abs || term.op == Op::elapsed;
  return is_unsigned ? 0 : term.low;
}

double highest(const TermData& term) {
  return term.type == Type::boolean || term.op == Op::sign ? 1 : term.high;
}

}  // namespace

bool Solver::satisfiable(std::span<const Term> conditions, const Terms::Valuation& preferred) {
  retract(0, 0);
  ranges_.resize(terms_.count());
  effort_ = guesses_ = 0;
  const auto holds = [&](Term condition) { return assume(condition, true); };
  return std::all_of(conditions.begin(), conditions.end(), holds) && choose_from(0, preferred);
}

bool Solver::assume(Term term, bool truth) {
  ++effort_;
  const TermData& data = terms_[term];
  if (data.op == Op::constant) return (term == always) == truth;
  if (data.op == Op::logical_not) return assume(data.left, !truth);
  if (data.op == Op::less_equal || data.op == Op::equal) return assume_test(term, truth);
  if (data.op != Op::logical_and) return true;
  if (truth) return assume(data.left, true) && assume(data.right, true);
  alternatives_.push_back(term);
  return true;
}

bool Solver::assume_test(Term test, bool truth) {
  const TermData& data = terms_[test];
  const TermData& subject = terms_[data.left];
  Range& range = ranges_[data.left];
  tests_.push_back({test, truth});
  replaced_.push_back(range);
  if (!range.tested) range = {lowest(subject), highest(subject), 0, true};

  if (truth) range.high = std::min(range.high, data.number);
  if (data.op == Op::equal && truth) range.low = std::max(range.low, data.number);
  if (data.op == Op::equal && !truth) ++range.holes;
  if (data.op == Op::less_equal && !truth) {
    const double above =
        is_whole(subject) ? data.number + 1 : std::nextafter(data.number, infinity);
    range.low = std::max(range.low, above);
  }
  return range.low <= range.high && has_room(data.left, range);
}

bool Solver::has_room(Term subject, const Range& range) {
  const double values = range.high - range.low + 1;
  const bool countable = range.low == range.high || is_whole(terms_[subject]);
  if (!countable || values > static_cast<double>(range.holes)) return true;

  effort_ += tests_.size();
  std::vector<double> holes;
  for (const Claim& claim : tests_) {
    const TermData& test = terms_[claim.term];
    if (!claim.truth && test.op == Op::equal && test.left == subject && range.low <= test.number &&
        test.number <= range.high)
      holes.push_back(test.number);
  }
  std::sort(holes.begin(), holes.end());
  return static_cast<double>(std::unique(holes.begin(), holes.end()) - holes.begin()) < values;
}

bool Solver::choose_from(std::size_t next, const Terms::Valuation& preferred) {
  if (next == alternatives_.size() || ++guesses_ > most_guesses) return true;
  Term first = terms_[alternatives_[next]].left;
  Term second = terms_[alternatives_[next]].right;
  if (preferred && (first == unknown || terms_.evaluate(first, preferred) != 0) &&
      terms_.evaluate(second, preferred) == 0)
    std::swap(first, second);

  const std::size_t tests = tests_.size();
  const std::size_t alternatives = alternatives_.size();
  if (assume(first, false) && choose_from(next + 1, preferred)) return true;
  retract(tests, alternatives);
  return assume(second, false) && choose_from(next + 1, preferred);
}

void Solver::retract(std::size_t tests, std::size_t alternatives) {
  STRATA_ASSERT(tests_.size() == replaced_.size() && alternatives <= alternatives_.size());
  for (; tests_.size() > tests; tests_.pop_back(), replaced_.pop_back())
    ranges_[terms_[tests_.back().term].left] = replaced_.back();
  alternatives_.resize(alternatives);
}

}  // namespace strata::detail::analysis::inline symbolic
