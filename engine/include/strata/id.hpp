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
  // It takes four letters at a time, and the last four may overlap those before.
  [[gnu::always_inline]] static constexpr std::uint64_t hash(std::string_view name) {
    const char* const text = name.data();
    const std::size_t size = name.size();
    const auto letter = [](char one) -> std::uint32_t { return static_cast<unsigned char>(one); };
    const auto four = [&](const char* at) {
      return letter(at[0]) | letter(at[1]) << 8 | letter(at[2]) << 16 | letter(at[3]) << 24;
    };
    std::uint64_t sum = (size + 1) * 0xcbf29ce484222325;
    const auto add = [&](std::uint64_t word) {
      sum = (sum ^ word) * 0x9e3779b97f4a7c15;
      sum ^= sum >> 32;
    };
    for (std::size_t at = 4; at + 4 < size; at += 4) add(four(text + at));
    if (size >= 4)
      add(std::uint64_t{four(text)} << 32 | four(text + size - 4));
    else if (size > 0)
      add(letter(text[0]) | letter(text[size / 2]) << 8 | letter(text[size - 1]) << 16);
    return sum;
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
