// The analysis runs a chart without the game, so it computes with terms: formulas over the inputs
// that the game controls, such as variables, function results and payload fields.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/hash.hpp"
#include "chart/chart_data.hpp"

namespace strata::detail::analysis::inline symbolic {

/// The search tells things apart by hash alone. Among a million, two collide once in 10^7 runs.
using Hash = std::uint64_t;

constexpr std::uint64_t pack(std::uint32_t high, std::uint32_t low) {
  return std::uint64_t{high} << 32 | low;
}

/// Equal terms have equal numbers.
using Term = Index;

inline constexpr Term never = 0;
inline constexpr Term always = 1;
/// Any value, and perhaps another each time that it is read.
inline constexpr Term unknown = 2;

/// A constant, an input, or an operation on `left` and `right`. A string is its number in a table.
/// Truth values are built with `logical_not` and `logical_and` from two kinds of test, `less_equal`
/// and `equal`, which compare `left` with `number`.
struct TermData {
  Op op = Op::constant;
  Type type = Type::none;
  Index index = no_index;  // of an input: the variable, function, state, alarm or interned name
  Term left = no_index;    // of a call: its arguments
  Term right = no_index;
  double number = 0;
  double low = -std::numeric_limits<double>::infinity();  // of an input whose range is known
  double high = std::numeric_limits<double>::infinity();
  Index size = 1;
  std::uint64_t subjects = 0;  // a bit for each tested term; unrelated conditions seldom share one

  bool is_input() const { return index != no_index; }
};

/// What a translated expression reads.
class Inputs {
 public:
  /// A variable, a call, In(), Elapsed(), an alarm, a part of the event, or a script.
  virtual Term read(const Expr& leaf) = 0;

 protected:
  ~Inputs() = default;
};

/// Makes terms, folding constants. Inputs are taken to be finite, and never NaN.
class Terms {
 public:
  using Valuation = std::function<double(const TermData& input)>;

  explicit Terms(const ChartData& chart);

  const TermData& operator[](Term term) const { return terms_[term]; }
  std::size_t count() const { return terms_.size(); }
  bool is_constant(Term term) const { return terms_[term].op == Op::constant; }

  Term translate(const Expr& expr, Inputs& inputs);
  Term constant(Type type, double number);
  Term input(Op op, Type type, Index index, Term arguments = no_index);
  /// A number that is an input, and lies in this range.
  Term input_within(Op op, Type type, Index index, double low, double high);
  /// The result of a declared function, which is the same whenever its arguments are.
  Term call(const Expr& expr, Inputs& inputs);
  Term negation(Term truth);
  Term both(Term left, Term right);
  Term at_most(Term left, Term right);
  Term either(Term left, Term right) { return negation(both(negation(left), negation(right))); }

  /// The empty string is 0.
  Index intern(std::string_view text);
  /// The string of that number; one that the chart does not mention if it has none.
  std::string text(double number) const;

  double evaluate(Term term, const Valuation& valuation) const;

 private:
  Term make(TermData data);
  Term arithmetic(Op op, Type type, Term left, Term right);
  Term test(Op op, Term subject, double number);
  std::optional<Term> test_operands(Op op, TermData subject, double number);
  Term equality(Term left, Term right);
  Term typed_like(Term term, Term other);
  Term choice(const Expr& expr, Inputs& inputs);
  std::optional<Term> is_end_of_enum(const Expr& comparison, Inputs& inputs);
  Term combine(Op op, Type type, Term left, Term right);

  const ChartData& chart_;
  std::vector<TermData> terms_;
  std::unordered_map<Hash, Term> known_;
  std::vector<std::string> texts_;
  std::unordered_map<std::string, Index> text_numbers_;
};

}  // namespace strata::detail::analysis::inline symbolic
