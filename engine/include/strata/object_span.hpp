// Where the objects of a crowd are.
#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>

#include "strata/detail/access.hpp"
#include "strata/detail/crowd_core.hpp"

namespace strata {

/// A view of one array, as std::span is, or of the pages that `paged` is given.
template <class T>
class ObjectSpan {
 public:
  ObjectSpan() = default;
  ObjectSpan(T* first, std::size_t count)
      : data_{const_cast<std::remove_const_t<T>*>(first), count} {}
  template <std::convertible_to<std::span<T>> Array>
  ObjectSpan(Array&& array)  // NOLINT(bugprone-forwarding-reference-overload): it is constrained
      : ObjectSpan(std::span<T>(array).data(), std::span<T>(array).size()) {}
  template <class Mutable>
  requires(std::same_as<const Mutable, T> && !std::same_as<Mutable, T>)
      ObjectSpan(ObjectSpan<Mutable> other)
      : data_(detail::erased(other)) {}
  explicit ObjectSpan(detail::Objects erased) : data_(erased) {}

 private:
  friend struct detail::Access;

  detail::Objects data_;
};

/// `count` objects in pages of `PageSize`, as EnTT's storage and many pools hold them:
/// `paged<1024>(storage.raw(), storage.size())`.
template <std::size_t PageSize, class T>
ObjectSpan<T> paged(T* const* pages, std::size_t count) {
  static_assert(PageSize > 0 && PageSize % 1024 == 0,
                "a crowd steps 1,024 neighbours at a time, so a page holds a multiple of that");
  const auto find = [](const void* table, std::size_t index) -> void* {
    return const_cast<std::remove_const_t<T>*>(static_cast<T* const*>(table)[index / PageSize] +
                                               index % PageSize);
  };
  return ObjectSpan<T>(detail::Objects{const_cast<T**>(pages), count, find});
}

}  // namespace strata
