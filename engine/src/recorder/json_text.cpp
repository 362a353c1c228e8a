#include "recorder/json_text.hpp"

#include <nlohmann/json.hpp>

#include "base/value_json.hpp"
#include "strata/recorder.hpp"

namespace strata::detail::recorder {

std::string quote(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_of(Value value) { return encode_value(value).dump(); }

std::string json_of(Payload fields) {
  Items members;
  for (const Field& field : fields) members.add(quote(field.name), json_of(field.value));
  return members.object();
}

}  // namespace strata::detail::recorder

std::optional<strata::Literal> strata::recorded_value(std::string_view json) {
  return detail::decode_value(nlohmann::json::parse(json, nullptr, false));
}
