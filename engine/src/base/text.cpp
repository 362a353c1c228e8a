#include "base/text.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>

#include "base/value_json.hpp"

namespace strata {
namespace detail::inline base {
namespace {

std::string_view number_text(double number, NumberBuffer& buffer) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  if (number == 0) return "0";
  const bool plain = std::abs(number) >= 1e-6 && std::abs(number) < 1e21;
  char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), number,
                            plain ? std::chars_format::fixed : std::chars_format::scientific)
                  .ptr;
  if (!plain && end[-3] == '-' && end[-2] == '0') {  // JavaScript writes 1e-7 for 1e-07
    end[-2] = end[-1];
    --end;
  }
  return {buffer.data(), end};
}

}  // namespace

std::string_view text_of(Value value, NumberBuffer& buffer) {
  if (value.is_text() || value.type() == Type::enumeration) return value.name();
  const auto digits = [&](auto whole) -> std::string_view {
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), whole).ptr};
  };
  if (value.type() == Type::handle) return value.handle() ? digits(value.handle().as()) : "null";
  if (value.is<std::int64_t>()) return digits(value.integer());
  if (value.is<std::uint64_t>()) return digits(static_cast<std::uint64_t>(value.integer()));
  if (value.is_number()) return number_text(value.number(), buffer);
  if (value.type() == Type::boolean) return value.truth() ? "true" : "false";
  return "undefined";
}

// Not std::from_chars, which libc++ has for a double only from version 20.
std::from_chars_result read_decimal(std::string_view text, double& number) {
  const auto [rest, error] = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return {rest, error};
  // Older versions of fast_float give infinity or zero for what is out of range, and no error.
  const std::string_view digits = text.substr(0, static_cast<std::size_t>(rest - text.data()));
  const bool vanished =
      number == 0 && digits.find_first_of("123456789") < digits.find_first_of("eE");
  return {rest, std::isinf(number) || vanished ? std::errc::result_out_of_range : std::errc()};
}

std::optional<Value> read_integer(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  if (hexadecimal) text.remove_prefix(2);
  std::uint64_t size = 0;
  const char* const end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, size, hexadecimal ? 16 : 10);
  if (error != std::errc() || rest != end) return std::nullopt;
  return make_integer(negative, size);
}

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const char byte : bytes)
    for (const int shift : {4, 0}) text += digits[static_cast<unsigned char>(byte) >> shift & 15];
  return text;
}

std::optional<std::string> from_hex(std::string_view text) {
  if (text.size() % 2 != 0) return std::nullopt;
  std::string bytes;
  for (const char* pair = text.data(); pair != text.data() + text.size(); pair += 2) {
    unsigned char byte = 0;
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) return std::nullopt;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::string a_type(Type type) {
  if (type == Type::none) return "no value";
  const bool vowel =
      type == Type::integer || type == Type::json || type == Type::xml || is_enum(type);
  return join(vowel ? "an " : "a ", type_name(type));
}

}  // namespace detail::inline base

std::string_view type_name(Type type) {
  constexpr auto names =
      std::to_array<std::string_view>({"void", "bool", "int", "float", "string", "object",
                                       "XML document", "value", "handle", "vec2", "vec3", "enum"});
  return names[static_cast<std::size_t>(std::min(type, Type::enumeration))];
}

std::string to_string(Value value) {
  if (dimensions(value.type()) != 0) {
    std::string text(type_name(value.type()));
    for (std::size_t axis = 0; axis < dimensions(value.type()); ++axis)
      text += (axis == 0 ? "(" : ", ") + to_string(value.part(axis));
    return text + ')';
  }
  detail::NumberBuffer buffer;
  return std::string(detail::text_of(value, buffer));
}

std::optional<Duration> parse_duration(std::string_view text) {
  const auto trim = [](std::string_view part) {
    constexpr std::string_view spaces = " \t\r\n";
    part.remove_prefix(std::min(part.find_first_not_of(spaces), part.size()));
    return part.substr(0, part.find_last_not_of(spaces) + 1);
  };
  text = trim(text);
  double count = 0;
  const char* const end = text.data() + text.size();
  const auto [rest, error] = detail::read_decimal(text, count);
  if (error != std::errc()) return std::nullopt;

  const std::string_view unit = trim({rest, end});
  constexpr std::array<std::pair<std::string_view, double>, 5> units{
      {{"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}}};
  const auto same_letter = [](char given, char lower) { return (given | 0x20) == lower; };
  for (const auto& [name, seconds] : units) {
    if (!std::equal(unit.begin(), unit.end(), name.begin(), name.end(), same_letter)) continue;
    const Duration duration(count * seconds);
    if (duration.valid()) return duration;
  }
  return std::nullopt;
}

}  // namespace strata
