#include "scenario/json_text.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "scenario/syntax.hpp"
#include "strata/scenario.hpp"

namespace strata {
namespace {

std::string dump(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

bool needs_no_escape(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  });
}

}  // namespace

namespace detail::inline scenario {

bool is_json(std::string_view text) { return nlohmann::json::accept(text); }

std::optional<std::string> unquote(std::string_view quoted) {
  const std::string_view inside = quoted.substr(1, quoted.size() - 2);
  if (inside.find('\\') == std::string_view::npos) return std::string(inside);
  std::string json = "\"";
  for (std::size_t i = 0; i < inside.size(); ++i) {
    const bool escaped = inside[i] == '\\';
    const char letter = escaped ? inside[++i] : inside[i];
    if (letter == '"' || letter == '\t' || (escaped && letter != '\'')) json += '\\';
    json += letter == '\t' ? 't' : letter;
  }
  const nlohmann::json text = nlohmann::json::parse(json + '"', nullptr, false);
  if (!text.is_string()) return std::nullopt;
  return text.get<std::string>();
}

}  // namespace detail::inline scenario

std::string to_json(Value value) {
  if (value.type() == Type::none || !std::isfinite(value.number())) return "null";
  if (value.type() == Type::enumeration) value = value.name();
  if (!value.is_text()) return to_string(value);
  if (value.type() == Type::json && detail::is_json(value.text())) {
    std::string line(value.text());  // valid JSON has a line break only between tokens
    std::erase_if(line, [](char letter) { return letter == '\n' || letter == '\r'; });
    return line;
  }
  return needs_no_escape(value.text()) ? detail::join('"', value.text(), '"') : dump(value.text());
}

std::string to_literal(Value value) {
  const bool reads_otherwise =
      value.type() == Type::enumeration && detail::read_constant(value.name());
  return value.is_text() || reads_otherwise ? to_json(value) : to_string(value);
}

}  // namespace strata
