// Names resolved once, so that using them costs no string comparison.
#pragma once

#include <cstdint>
#include <string_view>

namespace strata {

/// A position in one of a chart's tables.
using Index = std::uint32_t;
inline constexpr Index no_index = ~Index{0};

/// A table position together with a hash of the name. An id that meets another chart, after a hot
/// reload for example, is found again by its name or reported; it never means a different name.
template <class Tag>
class Id {
 public:
  static constexpr int index_bits = 24;

  constexpr Id() = default;
  constexpr Id(Index index, std::string_view name) : bits_(hash(name) << index_bits | index) {}

  /// False for the id of a name that the chart does not have.
  constexpr explicit operator bool() const { return bits_ != 0; }
  constexpr Index index() const { return static_cast<Index>(bits_ & ((1U << index_bits) - 1)); }
  constexpr std::uint64_t name_hash() const { return bits_ >> index_bits; }
  constexpr std::uint64_t bits() const { return bits_; }

  /// Ids are equal when their names are, whichever charts they came from.
  friend constexpr bool operator==(Id a, Id b) { return a.name_hash() == b.name_hash(); }

 private:
  static constexpr std::uint64_t hash(std::string_view name) {
    std::uint64_t sum = 0xcbf29ce484222325;  // FNV-1a
    for (const char letter : name) sum = (sum ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    return sum ^ (sum >> 40);
  }

  std::uint64_t bits_ = 0;
};

using StateId = Id<struct StateTag>;
using EventId = Id<struct EventTag>;
using VariableId = Id<struct VariableTag>;

/// A parameter that takes an id or, more slowly, a name.
template <class IdType>
class Ref {
 public:
  constexpr Ref(IdType resolved) : id(resolved) {}
  template <class Text>
  requires requires(const Text& text) { std::string_view(text); }
  constexpr Ref(const Text& text) : name(text) {}

  IdType id;
  std::string_view name;
};

using StateRef = Ref<StateId>;
using EventRef = Ref<EventId>;
using VariableRef = Ref<VariableId>;

}  // namespace strata
