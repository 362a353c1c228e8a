// Nothing here throws: every type is tested before it is read.
#include "save/json_reader.hpp"

#include <charconv>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/value_json.hpp"
#include "crowd/chunk.hpp"
#include "save/format.hpp"

namespace strata::detail::inline save {
namespace {

using Json = nlohmann::json;

// Each invoked chart lies two objects and two arrays below its parent.
constexpr std::size_t deepest = 4 * limits::invoke_depth + 16;

// Goes through the text without building anything, to learn where it stops being JSON.
class SyntaxCheck final : public nlohmann::json_sax<Json> {
 public:
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool key(string_t& /*name*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return ++depth <= deepest; }
  bool start_array(std::size_t /*size*/) override { return ++depth <= deepest; }
  bool end_object() override { return depth-- > 0; }
  bool end_array() override { return depth-- > 0; }
  bool parse_error(std::size_t at, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    bytes_read = at;
    return false;
  }

  std::size_t depth = 0;
  std::size_t bytes_read = 0;
};

std::vector<Diagnostic> syntax_error(std::string_view text, std::string_view file,
                                     const SyntaxCheck& check) {
  if (check.depth > deepest) return save_error(file, "bad-save", "it is nested too deeply");
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos)
    return save_error(file, "bad-save", "it is empty");
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return save_error(file, "bad-save", "it is in UTF-16; save it as UTF-8");
  if (check.depth == 0 && text.find("strata-save") == std::string_view::npos)
    return save_error(file, "foreign-save", "it is not a Strata save file");
  const bool cut_short = check.bytes_read > text.size();
  const std::string_view read = text.substr(0, check.bytes_read - 1);
  auto errors = save_error(file, "bad-save",
                           cut_short ? "it is truncated" : "it is damaged: this is not JSON");
  errors[0].line = static_cast<std::uint32_t>(std::count(read.begin(), read.end(), '\n') + 1);
  errors[0].column = static_cast<std::uint32_t>(read.size() - (read.rfind('\n') + 1) + 1);
  return errors;
}

bool parse_hex(std::string_view text, std::uint64_t& number) {
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number, 16);
  return error == std::errc() && stop == end;
}

// Each `read` returns false at the first fault, and adds its key to the path on the way out.
class Reader {
 public:
  struct Fault {
    std::string path;
    std::string why;
  };

  Reader(const Json& object, Fault& fault) : object_(object), fault_(fault) {}

  template <class T>
  void operator()(const char* key, T& value) {
    if (const auto found = object_.find(key);
        ok() && found != object_.end() && !read(*found, value))
      fault_.path.insert(0, join("/", key));
  }
  template <class T>
  void need(const char* key, T& value) {
    if (ok() && !object_.contains(key)) fault_ = {join("/", key), "is missing"};
    (*this)(key, value);
  }

 private:
  bool ok() const { return fault_.why.empty(); }
  bool expect(bool condition, std::string_view what) {
    if (!condition) fault_.why = join("is not ", what);
    return condition;
  }
  template <class T>
  bool take(std::optional<T> found, T& value, std::string_view what) {
    if (!expect(found.has_value(), what)) return false;
    value = *std::move(found);
    return true;
  }
  static std::string_view text_of(const Json& json) {
    return json.is_string() ? std::string_view(json.get_ref<const std::string&>()) : "?";
  }

  bool read_whole(const Json& json, std::uint64_t most, std::uint64_t& number) {
    const bool sound = json.is_number_unsigned() && json.get<std::uint64_t>() <= most;
    if (sound) number = json.get<std::uint64_t>();
    return sound || expect(false, "a whole number from 0 to " + std::to_string(most));
  }
  bool read(const Json& json, std::uint64_t& serial) {
    return read_whole(json, largest_serial, serial);
  }
  bool read(const Json& json, std::uint32_t& number) {
    std::uint64_t wide = 0;
    read_whole(json, std::numeric_limits<std::uint32_t>::max(), wide);
    number = static_cast<std::uint32_t>(wide);
    return ok();
  }
  bool read(const Json& json, Duration& time) {
    std::uint64_t nanoseconds = 0;
    read_whole(json, Duration::max_nanoseconds, nanoseconds);
    time = Duration::from_nanoseconds(static_cast<std::int64_t>(nanoseconds));
    return ok();
  }
  bool read(const Json& json, bool& flag) {
    flag = json == true;
    return expect(json.is_boolean(), "true or false");
  }

  bool read(const Json& json, Hex<std::uint64_t>& number) {
    return expect(parse_hex(text_of(json), number.value), "a string of hexadecimal digits");
  }
  bool read(const Json& json, Hex<std::optional<std::uint64_t>>& number) {
    Hex present{number.value.emplace()};
    return read(json, present);
  }
  bool read(const Json& json, Hex<std::string>& bytes) {
    return take(from_hex(text_of(json)), bytes.value, "a string of pairs of hexadecimal digits");
  }
  bool read(const Json& json, std::string& text) {
    return take(decode_text(json), text, "a string");
  }
  bool read(const Json& json, Literal& value) { return take(decode_value(json), value, "a value"); }
  bool read(const Json& json, NamedVariable& variable) { return read(json, variable.held); }

  template <class T>
  bool read(const Json& json, std::optional<T>& value) {
    return read(json, value.emplace());
  }
  template <class T>
  bool read(const Json& json, std::vector<T>& items) {
    for (std::size_t at = 0; ok() && expect(json.is_array(), "an array") && at < json.size(); ++at)
      if (!read(json[at], items.emplace_back())) fault_.path.insert(0, "/" + std::to_string(at));
    return ok();
  }
  template <class T>
  bool read(const Json& json, std::map<std::string, T>& items) {
    expect(json.is_object(), "an object");
    for (auto item = json.begin(); ok() && item != json.end(); ++item)
      if (!read(*item, items[item.key()])) fault_.path.insert(0, "/" + item.key());
    return ok();
  }
  template <class T>
  bool read(const Json& json, T& value) {
    if constexpr (std::is_enum_v<T>) {
      const auto names = names_of(value);
      const auto found = std::find(names.begin(), names.end(), text_of(json));
      value = static_cast<T>(found - names.begin());
      return expect(found != names.end(), "a word that this key can have");
    } else {
      Reader inner(json, fault_);
      if (expect(json.is_object(), "an object")) describe(inner, value);
      return ok();
    }
  }

  const Json& object_;
  Fault& fault_;
};

}  // namespace

Result<SaveDocument> from_json(std::string_view text, std::string_view file) {
  SyntaxCheck check;
  if (!Json::sax_parse(text, &check)) return syntax_error(text, file, check);
  const Json json = Json::parse(text, nullptr, false);
  if (!json.contains("format") || json["format"] != "strata-save")
    return save_error(file, "foreign-save", "it is not a Strata save file");

  Reader::Fault fault;
  Reader reader(json, fault);
  std::uint32_t version = 0;
  reader.need("version", version);
  if (version > save_version)
    return save_error(file, "newer-save",
                      join("it is of version ", std::to_string(version), ", which is newer than ",
                           std::to_string(save_version), ", the last that this game reads"));
  if (version == 0 && fault.why.empty()) fault = {"/version", "is 0"};
  SaveDocument document;
  describe(reader, document);
  if (fault.why.empty()) return document;
  return save_error(file, "bad-save", join("it is damaged: ", fault.path, " ", fault.why));
}

}  // namespace strata::detail::inline save
