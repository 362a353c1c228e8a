// The JSON of a Value, in save files and recordings. It gives back exactly what was written, even
// to a reader whose numbers are doubles. Only the libraries that use nlohmann-json include this.
#pragma once

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "base/integers.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace strata::detail::inline base {

/// A string of the game need not be UTF-8, which JSON's must be.
inline nlohmann::json encode_text(std::string_view text) {
  if (is_utf8(text)) return text;
  return {{"bytes", to_hex(text)}};
}

inline std::optional<std::string> decode_text(const nlohmann::json& json) {
  if (json.is_string()) return json.get<std::string>();
  if (!json.contains("bytes") || !json["bytes"].is_string()) return std::nullopt;
  return from_hex(json["bytes"].get_ref<const std::string&>());
}

inline nlohmann::json encode_value(Value value) {
  if (value.type() == Type::none) return nullptr;
  if (value.type() == Type::boolean) return value.truth();
  if (value.type() == Type::string || value.type() == Type::enumeration)
    return encode_text(value.name());
  if (value.type() == Type::handle) return {{"handle", to_string(value)}};
  if (value.is_text())
    return {{value.type() == Type::json ? "json" : "xml", encode_text(value.text())}};
  if (!std::isfinite(value.number())) return {{"float", to_string(value)}};
  if (!is_exact_integer(value)) return value.number();
  if (is_wide(value.number())) return {{"int", to_string(value)}};
  return value.integer();
}

inline std::optional<Literal> decode_value(const nlohmann::json& json) {
  if (json.is_null()) return Literal();
  if (json.is_boolean()) return Value(json.get<bool>());
  if (json.is_number_unsigned()) return Value(json.get<std::uint64_t>());
  if (json.is_number_integer()) return Value(json.get<std::int64_t>());
  if (json.is_number_float()) return Value(json.get<double>());
  if (const std::optional<std::string> text = decode_text(json)) return Value(*text);
  if (!json.is_object() || json.size() != 1) return std::nullopt;

  const std::string& tag = json.begin().key();
  const std::optional<std::string> text = decode_text(json.front());
  if (!text) return std::nullopt;
  if (tag == "json" || tag == "xml") return Value(tag == "json" ? Type::json : Type::xml, *text);
  if (tag == "int") return read_integer(*text);
  if (tag == "handle" && *text == "null") return Value(Handle());
  if (const auto id = tag == "handle" ? read_integer(*text) : std::nullopt)
    return Value(id->handle());
  if (tag != "float" && tag != "number") return std::nullopt;  // version 1 recordings say "number"
  using Limits = std::numeric_limits<double>;
  for (const double number : {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()})
    if (*text == to_string(number)) return Value(number);
  return std::nullopt;
}

}  // namespace strata::detail::inline base
