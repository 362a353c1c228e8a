#include "recorder/json_text.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace strata::detail::recording {
namespace {

/// A value that JSON has no literal for, or that could be taken for another.
std::string tagged(std::string_view tag, std::string_view text) {
  Items members;
  members.put(tag, quote(text));
  return members.object();
}

}  // namespace

std::string quote(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_of(Value value) {
  switch (value.type()) {
    case Type::boolean:
    case Type::integer:
    case Type::real:
      return std::isfinite(value.number()) ? to_string(value) : tagged("number", to_string(value));
    case Type::string:
      return quote(value.text());
    case Type::json:
      return tagged("json", value.text());
    case Type::xml:
      return tagged("xml", value.text());
    default:
      return "null";
  }
}

std::string json_of(Payload fields) {
  Items members;
  for (const Field& field : fields) members.add(quote(field.name), json_of(field.value));
  return members.object();
}

}  // namespace strata::detail::recording
