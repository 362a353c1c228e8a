#include "analysis/symbolic/input_values.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/symbolic/solver.hpp"

namespace strata::detail::analysis::inline symbolic {
namespace {

/// Mends one failing test at a time, by the change to one input that leaves the fewest failing.
class InputChooser {
 public:
  InputChooser(const Terms& terms, const Terms::Valuation& current, const InputFilter& allows)
      : terms_(terms), current_(current), allows_(allows) {}

  std::vector<InputValue> choose(std::span<const Term> conditions) {
    for (const Term condition : conditions) value_of(condition);
    Solver solver(terms_);
    solver.satisfiable(conditions, current_);
    tests_ = solver.tests();
    for (std::size_t round = 0; round < tests_.size() + spare_rounds; ++round) {
      const auto failing = std::find_if(tests_.begin(), tests_.end(),
                                        [&](const Claim& test) { return fails(test); });
      if (failing == tests_.end()) break;
      mend(*failing, static_cast<double>(round + 1));
    }
    return inputs_;
  }

 private:
  static constexpr std::size_t spare_rounds = 16;

  struct Change {
    std::size_t position = 0;
    double value = 0;
  };

  std::size_t position_of(const TermData& input) {
    const auto found = std::find_if(inputs_.begin(), inputs_.end(), [&](const InputValue& other) {
      return other.input.op == input.op && other.input.index == input.index;
    });
    if (found != inputs_.end()) return static_cast<std::size_t>(found - inputs_.begin());
    inputs_.push_back({input, current_(input)});
    return inputs_.size() - 1;
  }

  double value_of(Term term) {
    return terms_.evaluate(
        term, [&](const TermData& input) { return inputs_[position_of(input)].value; });
  }

  bool fails(const Claim& test) { return (value_of(test.term) != 0) != test.truth; }

  /// Values on both sides of a boundary, the roundest first.
  static std::vector<double> around(double boundary, double reach) {
    std::vector<double> values;
    for (const double scale : {1.0, 1e1, 1e2, 1e4, 1e6})
      for (const double offset : {0.0, 1.0, -1.0})
        values.push_back((std::floor(boundary * scale) + offset) / scale + 0.0);
    values.insert(values.end(), {values[0] + reach, values[0] - reach, boundary});
    return values;
  }

  /// Changes to one input that would bring a subject near a boundary, if it were linear in it.
  void propose(std::size_t position, const TermData& test, double reach, std::vector<Change>& out) {
    const InputValue before = inputs_[position];
    const double start = value_of(test.left);
    inputs_[position].value += 1;
    const double slope = value_of(test.left) - start;
    inputs_[position] = before;

    const bool linear = !terms_[test.left].is_input() && slope != 0 && std::isfinite(slope);
    const double boundary = linear ? before.value + (test.number - start) / slope : test.number;
    for (const double value : around(boundary, reach)) {
      const Type type = before.input.type;
      const bool fits = type == Type::boolean ? value == 0 || value == 1
                                              : type == Type::real || std::floor(value) == value;
      if (fits && std::isfinite(value) && allows_(before.input, value))
        out.push_back({position, value});
    }
  }

  void mend(const Claim& test, double reach) {
    std::vector<Change> changes;
    terms_.evaluate(test.term, [&](const TermData& input) {
      propose(position_of(input), terms_[test.term], reach, changes);
      return 0.0;
    });

    const Change* best = nullptr;
    std::ptrdiff_t fewest = 0;
    for (const Change& change : changes) {
      const double before = std::exchange(inputs_[change.position].value, change.value);
      if (!fails(test)) {
        const auto failing = std::count_if(tests_.begin(), tests_.end(),
                                           [&](const Claim& other) { return fails(other); });
        if (best == nullptr || failing < fewest) {
          best = &change;
          fewest = failing;
        }
      }
      inputs_[change.position].value = before;
    }
    if (best != nullptr) inputs_[best->position].value = best->value;
  }

  const Terms& terms_;
  const Terms::Valuation& current_;
  const InputFilter& allows_;
  std::span<const Claim> tests_;
  std::vector<InputValue> inputs_;
};

}  // namespace

std::vector<InputValue> find_input_values(const Terms& terms, std::span<const Term> conditions,
                                          const Terms::Valuation& current,
                                          const InputFilter& allows) {
  return InputChooser(terms, current, allows).choose(conditions);
}

}  // namespace strata::detail::analysis::inline symbolic
