// Finds a table's entries by name or by id.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "strata/id.hpp"

namespace strata::detail::inline chart {

/// Names are numbered in the order they are added.
class NameTable {
 public:
  /// Appends a name, even one that is already there; `find` gives the first.
  Index add(std::string_view name);
  [[gnu::always_inline]] Index find(std::string_view name) const {
    if (slots_.empty()) return no_index;
    const std::uint64_t key = slots_[slot_for(StateId(0, name).name_hash(), name)];
    return key == free_slot ? no_index : index_of(key);
  }

  /// The entry that has the name of an id from any chart, or no_index.
  template <class Tag>
  Index find(Id<Tag> id) const {
    const Index index = id.index();
    return index < keys_.size() && keys_[index] == id.bits() ? index : find_hash(id.name_hash());
  }
  template <class IdType>
  Index find(const Ref<IdType>& ref) const {
    return ref.id ? find(ref.id) : ref.name.empty() ? no_index : find(ref.name);
  }

  /// `Id::bits` of each entry.
  const std::vector<std::uint64_t>& keys() const { return keys_; }
  /// As `did_you_mean`, among the names that have this prefix, and without it.
  std::string suggest(std::string_view name, std::string_view prefix = {}) const;

 private:
  static constexpr std::uint64_t free_slot = ~std::uint64_t{0};

  static std::uint64_t hash_of(std::uint64_t key) { return key >> StateId::index_bits; }
  static Index index_of(std::uint64_t key) {
    return static_cast<Index>(key % (1U << StateId::index_bits));
  }

  /// The slot of a name, or the free one where it would go.
  [[gnu::always_inline]] std::size_t slot_for(std::uint64_t hash, std::string_view name) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = hash & mask;
    while (slots_[slot] != free_slot &&
           (hash_of(slots_[slot]) != hash || !same_name(names_[index_of(slots_[slot])], name)))
      slot = (slot + 1) & mask;
    return slot;
  }
  Index find_hash(std::uint64_t hash) const;
  void insert(Index index);

  std::vector<std::string> names_;
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint64_t> slots_;  // keys, by open addressing; the size is a power of two
};

}  // namespace strata::detail::inline chart
