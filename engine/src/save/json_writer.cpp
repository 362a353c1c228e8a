#include "save/json_writer.hpp"

#include <nlohmann/json.hpp>

#include "base/value_json.hpp"
#include "crowd/chunk.hpp"
#include "save/format.hpp"
#include "strata/save.hpp"

namespace strata::detail::inline save {
namespace {

using Json = nlohmann::json;

std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string hex(std::uint64_t number) {
  std::string bytes;
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(number >> shift);
  return to_hex(bytes);
}

class Writer {
 public:
  template <class T>
  static Json json_of(T& value) {
    if constexpr (std::is_enum_v<T>) {
      return names_of(value)[static_cast<std::size_t>(value)];
    } else if constexpr (std::is_integral_v<T>) {
      return value;
    } else {
      Writer writer;
      describe(writer, value);
      return std::move(writer.object_);
    }
  }

  template <class T>
  void need(const char* key, T& value) {
    object_[key] = json_of(value);
  }
  template <class T>
  void operator()(const char* key, T& value) {
    if (!is_default(value)) need(key, value);
  }

 private:
  template <class T>
  static bool is_default(const T& value) {
    if constexpr (requires { value.empty(); }) {
      return value.empty();
    } else if constexpr (requires { value.has_value(); }) {
      return !value.has_value();
    } else {
      return value == T();
    }
  }
  template <class T>
  static bool is_default(const Hex<T>& hexed) {
    return is_default(hexed.value);
  }

  static Json json_of(Duration& time) { return time.nanoseconds(); }
  static Json json_of(Hex<std::string>& bytes) { return to_hex(bytes.value); }
  static Json json_of(Hex<std::uint64_t>& number) { return hex(number.value); }
  static Json json_of(Hex<std::optional<std::uint64_t>>& number) { return hex(*number.value); }

  static Json json_of(std::string& text) { return encode_text(text); }
  static Json json_of(Literal& literal) { return encode_value(literal.value()); }
  static Json json_of(NamedVariable& variable) { return json_of(variable.held); }

  template <class T>
  static Json json_of(std::optional<T>& value) {
    return json_of(*value);
  }
  template <class T>
  static Json json_of(std::vector<T>& items) {
    Json array = Json::array();
    for (T& item : items) array.push_back(json_of(item));
    return array;
  }
  template <class T>
  static Json json_of(std::map<std::string, T>& items) {
    Json object = Json::object();
    for (auto& [name, item] : items) object[name] = json_of(item);
    return object;
  }

  Json object_ = Json::object();
};

}  // namespace

void append_json(NamedMember member, std::string& members) {
  if (!members.empty()) members += ',';
  members += dump(Writer::json_of(member));
}

// Keys are sorted, so the two that say what the file is are put first by hand.
std::string to_json(SaveDocument document, std::string members) {
  const std::string body = dump(Writer::json_of(document), document.machine ? 1 : -1);
  std::string text = join(save_signature, ", \"version\": ", std::to_string(save_version), ",",
                          std::string_view(body).substr(1), "\n");
  if (!document.crowd) return text;
  constexpr std::string_view key = R"("members":[)";  // no string holds it, with its bare quotes
  const std::size_t gap = text.find(key) + key.size();
  members.insert(0, text, 0, gap).append(text, gap);
  return members;
}

}  // namespace strata::detail::inline save
