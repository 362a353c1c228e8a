#include "analysis/stepping/value_memory.hpp"

#include <algorithm>
#include <cmath>

namespace strata::detail::analysis::inline stepping {
namespace {

constexpr std::size_t most_exact_values = 48;  // of one variable

}  // namespace

Term ValueMemory::recall(Index variable, Term value, FactSet facts) {
  Terms& terms = context_.terms;
  const Type type = held_as(context_.chart.variables[variable].type);
  const bool is_number = type == Type::integer || type == Type::real;
  if (terms.is_constant(value)) {
    std::set<Term>& known = exact_values_[variable];
    if (detail_ == Detail::exact && known.size() < most_exact_values) known.insert(value);
    if (!is_number || known.contains(value)) return value;
  }
  if (type == Type::boolean) {
    const FactSets::Split split = context_.facts.split(facts, value);
    if (split.yes == no_index || split.no == no_index) return split.no == no_index ? always : never;
  }
  if (!is_number) return terms.input(Op::variable, type, variable);

  const auto split_at = [&](double cut) {
    return context_.facts.split(facts, terms.at_most(value, terms.constant(Type::real, cut)));
  };
  const std::vector<double>& cuts = context_.owned.cuts(variable);
  const auto above = std::find_if(cuts.begin(), cuts.end(),
                                  [&](double cut) { return split_at(cut).yes != no_index; });
  const auto high =
      std::find_if(above, cuts.end(), [&](double cut) { return split_at(cut).no == no_index; });
  context_.budget.spend(cuts.size());
  double low = -HUGE_VAL;
  if (above != cuts.begin())
    low = type == Type::integer ? above[-1] + 1 : std::nextafter(above[-1], HUGE_VAL);
  return terms.input_within(Op::variable, type, variable, low,
                            high == cuts.end() ? HUGE_VAL : *high);
}

}  // namespace strata::detail::analysis::inline stepping
