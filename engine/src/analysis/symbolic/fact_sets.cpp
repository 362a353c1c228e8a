#include "analysis/symbolic/fact_sets.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace strata::detail::analysis::inline symbolic {

FactSets::Split FactSets::split(FactSet known, Term condition) {
  STRATA_ASSERT(known < sets_.size() && condition < terms_.count());
  if (condition <= unknown)
    return {condition == never ? no_index : known, condition == always ? no_index : known};
  // One selection may meet thousands of guards, so the budget is checked here too.
  if (budget_.left() == 0) return {known, known};
  const auto [answer, is_new] = answers_.try_emplace(pack(known, condition));
  if (!is_new) return answer->second;

  std::vector<Term> question = bearing_on(condition, known);
  const auto possible = [&](Term outcome) {
    question.push_back(outcome);
    const bool result = solver_.satisfiable(question);
    question.pop_back();
    budget_.spend(SearchBudget::step / 2 + solver_.effort() / 2);
    return result;
  };
  const Term opposite = terms_.negation(condition);
  if (!possible(condition)) return answer->second = {no_index, known};
  if (!possible(opposite)) return answer->second = {known, no_index};
  return answer->second = {add(known, condition), add(known, opposite)};
}

std::vector<Term> FactSets::list(FactSet known) const {
  std::vector<Term> conditions;
  for (; known != no_facts; known = sets_[known].rest) conditions.push_back(sets_[known].newest);
  std::reverse(conditions.begin(), conditions.end());
  return conditions;
}

std::vector<Term> FactSets::bearing_on(Term condition, FactSet known) {
  std::vector<Term> conditions = list(known);
  std::uint64_t subjects = terms_[condition].subjects;
  for (std::uint64_t before = 0; before != subjects;) {
    before = subjects;
    for (const Term fact : conditions)
      if ((terms_[fact].subjects & subjects) != 0) subjects |= terms_[fact].subjects;
    budget_.spend(conditions.size() / 4);
  }
  std::erase_if(conditions, [&](Term fact) { return (terms_[fact].subjects & subjects) == 0; });
  return conditions;
}

FactSet FactSets::add(FactSet known, Term condition) {
  // A condition with an unknown part stays undecided, and may be met again.
  const std::vector<Term> conditions = list(known);
  if (std::find(conditions.begin(), conditions.end(), condition) != conditions.end()) return known;
  const Hash hash = sets_[known].hash + mix(0, condition);
  const auto [entry, is_new] = by_hash_.try_emplace(hash, sets_.size());
  if (is_new) sets_.push_back({known, condition, hash});
  return entry->second;
}

}  // namespace strata::detail::analysis::inline symbolic
