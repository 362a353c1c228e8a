// Decides what the search keeps of an owned variable when a step ends: its value, or else the range
// that it lies in. There are only so many of either, so the search comes to an end.
#pragma once

#include <map>
#include <set>

#include "analysis/stepping/context.hpp"
#include "analysis/stepping/world.hpp"

namespace strata::detail::analysis::inline stepping {

class ValueMemory {
 public:
  ValueMemory(SearchContext& context, Detail detail) : context_(context), detail_(detail) {}

  bool keeps(Index variable) const {
    return detail_ != Detail::none && context_.owned.has(variable);
  }
  /// What stands for `value` in the next step, where none of the `facts` is known any more.
  Term recall(Index variable, Term value, FactSet facts);

 private:
  SearchContext& context_;
  Detail detail_;
  std::map<Index, std::set<Term>> exact_values_;
};

}  // namespace strata::detail::analysis::inline stepping
