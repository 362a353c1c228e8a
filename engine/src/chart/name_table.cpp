#include "chart/name_table.hpp"

#include <algorithm>

#include "strata/chart.hpp"

namespace strata::detail {

Index NameTable::add(std::string_view name) {
  const auto index = static_cast<Index>(names_.size());
  names_.emplace_back(name);
  keys_.push_back(StateId(index, name).bits());
  if (slots_.size() < 2 * names_.size()) {
    slots_.assign(std::max<std::size_t>(16, 2 * slots_.size()), no_index);
    for (Index earlier = 0; earlier < index; ++earlier) insert(earlier);
  }
  insert(index);
  return index;
}

void NameTable::insert(Index index) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = (keys_[index] >> StateId::index_bits) & mask;
  for (; slots_[slot] != no_index; slot = (slot + 1) & mask)
    if (names_[slots_[slot]] == names_[index]) return;
  slots_[slot] = index;
}

Index NameTable::find(std::string_view name) const {
  if (slots_.empty()) return no_index;
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = StateId(0, name).name_hash() & mask;
  while (slots_[slot] != no_index && names_[slots_[slot]] != name) slot = (slot + 1) & mask;
  return slots_[slot];
}

// Two names with one hash cannot be told apart, so neither is found.
Index NameTable::find_hash(std::uint64_t hash) const {
  if (slots_.empty()) return no_index;
  const std::size_t mask = slots_.size() - 1;
  Index found = no_index;
  for (std::size_t slot = hash & mask; slots_[slot] != no_index; slot = (slot + 1) & mask) {
    if (keys_[slots_[slot]] >> StateId::index_bits != hash) continue;
    if (found != no_index) return no_index;
    found = slots_[slot];
  }
  return found;
}

std::string NameTable::suggest(std::string_view name) const {
  return did_you_mean(name, std::vector<std::string_view>(names_.begin(), names_.end()));
}

}  // namespace strata::detail
