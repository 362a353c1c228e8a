// The id of an entity, as a chart holds it.
#pragma once

#include <compare>
#include <cstdint>
#include <type_traits>

namespace strata {

/// Any id of up to 64 bits. A chart can store, compare and pass one, and calls `Handle()` null.
class Handle {
 public:
  constexpr Handle() = default;
  /// An id with all its bits set is null, as -1 and `entt::null` are.
  template <class Id>
  requires std::is_integral_v<Id> || std::is_enum_v<Id>
  constexpr explicit Handle(Id id) {
    using Bits = std::make_unsigned_t<Id>;
    if (static_cast<Bits>(id) != static_cast<Bits>(-1)) bits_ = static_cast<std::int64_t>(id);
  }

  /// The id that it was made from.
  template <class Id = std::uint64_t>
  constexpr Id as() const {
    return static_cast<Id>(bits_);
  }
  constexpr explicit operator bool() const { return bits_ != -1; }

  friend constexpr std::strong_ordering operator<=>(Handle, Handle) = default;

 private:
  std::int64_t bits_ = -1;
};

}  // namespace strata
