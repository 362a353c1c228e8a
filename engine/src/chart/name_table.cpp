#include "chart/name_table.hpp"

#include <algorithm>

#include "strata/chart.hpp"

namespace strata::detail::inline chart {

Index NameTable::add(std::string_view name) {
  const auto index = static_cast<Index>(names_.size());
  names_.emplace_back(name);
  keys_.push_back(StateId(index, name).bits());
  if (slots_.size() < 4 * names_.size()) {
    slots_.assign(std::max<std::size_t>(16, 2 * slots_.size()), free_slot);
    for (Index earlier = 0; earlier < index; ++earlier) insert(earlier);
  }
  insert(index);
  return index;
}

void NameTable::insert(Index index) {
  std::uint64_t& slot = slots_[slot_for(hash_of(keys_[index]), names_[index])];
  if (slot == free_slot) slot = keys_[index];
}

// Two names with one hash cannot be told apart, so neither is found.
Index NameTable::find_hash(std::uint64_t hash) const {
  if (slots_.empty()) return no_index;
  const std::size_t mask = slots_.size() - 1;
  Index found = no_index;
  for (std::size_t slot = hash & mask; slots_[slot] != free_slot; slot = (slot + 1) & mask) {
    if (hash_of(slots_[slot]) != hash) continue;
    if (found != no_index) return no_index;
    found = index_of(slots_[slot]);
  }
  return found;
}

std::string NameTable::suggest(std::string_view name, std::string_view prefix) const {
  std::vector<std::string_view> candidates;
  for (const std::string_view known : names_)
    if (known.starts_with(prefix)) candidates.push_back(known.substr(prefix.size()));
  return did_you_mean(name, candidates);
}

}  // namespace strata::detail::inline chart
