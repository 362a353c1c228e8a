// Finds a table's entries by name or by id.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "strata/id.hpp"

namespace strata::detail::inline chart {

/// Names are numbered in the order they are added.
class NameTable {
 public:
  /// Appends a name, even one that is already there; `find` gives the first.
  Index add(std::string_view name);
  Index find(std::string_view name) const;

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
  /// As `did_you_mean` among these names.
  std::string suggest(std::string_view name) const;

 private:
  Index find_hash(std::uint64_t hash) const;
  std::size_t slot_for(std::uint64_t hash, std::string_view name) const;
  void insert(Index index);

  std::vector<std::string> names_;
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint64_t> slots_;  // keys, by open addressing; the size is a power of two
};

}  // namespace strata::detail::inline chart
