// Enums, handles and vectors. A running chart holds the first two as ints, and a vector as a float
// for each part. This is how they are told apart, and how they cross to and from the game.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "strata/chart.hpp"

namespace strata::detail::inline chart {

constexpr Type enum_type(std::size_t position) {
  return static_cast<Type>(static_cast<std::size_t>(Type::enumeration) + 1 + position);
}
constexpr std::size_t enum_position(Type type) {
  return static_cast<std::size_t>(type) - static_cast<std::size_t>(enum_type(0));
}

constexpr bool stands_for_int(Type type) { return type == Type::handle || is_enum(type); }
constexpr Type held_as(Type type) { return stands_for_int(type) ? Type::integer : type; }
constexpr Type vector_type(std::size_t size) { return size == 2 ? Type::vec2 : Type::vec3; }

inline constexpr std::int64_t null_handle = Handle().as<std::int64_t>();

/// The vector whose parts begin at this parameter: its name, and vec2 or vec3.
std::optional<Parameter> vector_at(std::span<const Parameter> parameters, std::size_t first);

/// Takes "angry" or "Mood.angry". No_index if the enum has no such value.
Index find_value(const EnumInfo& of, std::string_view name);
/// Whether two enums have the same name, and the same values in any order.
bool are_alike(const EnumInfo& a, const EnumInfo& b);

/// An enum with the number that each value has in one program.
struct NumberedEnum {
  const EnumInfo* info = nullptr;
  std::vector<std::int32_t> numbers;  // by position
  bool is_bound = false;              // they are those of C++, so the game may give a number
};

/// Converts the values of one declared type. It leaves those of a plain type as they are.
struct Conversion {
  /// From the game, a script or a file. Nothing for what is no value of the handle or enum.
  std::optional<Value> inward(Value given) const {
    return stands_for_int(type) ? to_int(given) : given;
  }
  Value outward(Value held) const { return stands_for_int(type) ? from_int(held) : held; }
  /// The end of a sentence about a place that `inward` refused the value for.
  std::string why_refused(Value given) const;
  /// What a variable holds before anything is written: null, the enum's first value, or 0.
  std::int64_t blank() const;

  Type type = Type::any;
  const NumberedEnum* numbered = nullptr;

 private:
  std::optional<Value> to_int(Value given) const;
  Value from_int(Value held) const;
};

}  // namespace strata::detail::inline chart
