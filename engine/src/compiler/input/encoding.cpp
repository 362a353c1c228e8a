// pugixml converts these encodings too, but it keeps the result to itself, and drops what it
// cannot convert in silence. Diagnostics need the text, and users need to be told.
#include "compiler/input/encoding.hpp"

#include <algorithm>
#include <array>

#include "base/utf8.hpp"
#include "compiler/input/load_report.hpp"

namespace strata::detail::inline compiler::inline input {
namespace {

using namespace std::string_view_literals;

constexpr char32_t invalid = 0xFFFFFFFF;

struct Encoding {
  std::string_view name;
  std::size_t width;  // of a code unit
  bool big_endian;
  std::string_view mark;
  std::string_view opening;  // '<'
};

constexpr Encoding utf8{"UTF-8", 1, false, utf8_mark, utf8_mark};
constexpr std::array<Encoding, 5> forms{{
    {"UTF-32", 4, true, "\0\0\xFE\xFF"sv, "\0\0\0<"sv},
    {"UTF-32", 4, false, "\xFF\xFE\0\0"sv, "<\0\0\0"sv},
    {"UTF-16", 2, true, "\xFE\xFF"sv, "\0<"sv},
    {"UTF-16", 2, false, "\xFF\xFE"sv, "<\0"sv},
    utf8,
}};

char32_t take_unit(std::string_view& bytes, const Encoding& form) {
  if (bytes.size() < form.width) return invalid;
  char32_t unit = 0;
  for (std::size_t at = 0; at < form.width; ++at)
    unit =
        unit << 8 | static_cast<unsigned char>(bytes[form.big_endian ? at : form.width - 1 - at]);
  bytes.remove_prefix(form.width);
  return unit;
}

char32_t take_character(std::string_view& bytes, const Encoding& form) {
  if (form.width == 1) return take_utf8(bytes);
  const char32_t unit = take_unit(bytes, form);
  if (form.width != 2 || is_character(unit)) return unit;
  const char32_t pair = join_surrogates(unit, take_unit(bytes, form));
  return pair == 0 ? invalid : pair;
}

bool is_control(char32_t code) { return code < ' ' && (code < '\t' || code > '\r'); }

Decoded convert(std::string_view bytes, const Encoding& form) {
  Decoded result;
  result.text.reserve(bytes.size() / form.width);
  const auto is_printable = [](char byte) { return byte >= ' ' && byte <= '~'; };
  while (!bytes.empty()) {
    if (form.width == 1 && is_printable(bytes.front())) {
      const std::string_view run(bytes.begin(),
                                 std::find_if_not(bytes.begin(), bytes.end(), is_printable));
      result.text += run;
      bytes.remove_prefix(run.size());
      continue;
    }
    const char32_t code = take_character(bytes, form);
    if (!is_character(code)) {
      result.fault = join("this is not valid ", form.name, "; save the file as UTF-8");
      break;
    }
    if (is_control(code)) {
      result.fault = join("a control character (code ", std::to_string(code),
                          ") stands here; the file is binary, or is not ", form.name);
      break;
    }
    append_utf8(result.text, code);
  }
  return result;
}

std::string_view declared_encoding(std::string_view bytes) {
  if (!bytes.starts_with("<?xml")) return {};
  bytes = bytes.substr(0, bytes.find("?>"));
  const std::size_t opening = bytes.find_first_of("\"'", bytes.find("encoding"));
  if (opening == std::string_view::npos) return {};
  bytes.remove_prefix(opening + 1);
  return bytes.substr(0, bytes.find_first_of("\"'"));
}

// "ISO-8859-1" and "iso_8859_1" both give "iso88591".
std::string simplified(std::string_view name) {
  std::string letters;
  for (const char letter : name)
    if (letter != '-' && letter != '_') letters += static_cast<char>(letter | 0x20);
  return letters;
}

}  // namespace

Decoded decode(std::string_view bytes, std::string_view encoding) {
  for (const Encoding& form : forms) {
    if (bytes.starts_with(form.mark)) return convert(bytes.substr(form.mark.size()), form);
    if (bytes.starts_with(form.opening)) return convert(bytes, form);
  }
  if (encoding.empty()) encoding = declared_encoding(bytes);
  const std::string name = simplified(encoding);
  // Editors that convert a file to UTF-8 tend to leave its declaration of UTF-16 as it was.
  if (name.empty() || name == "utf8" || name == "utf16") return convert(bytes, utf8);
  if (name == "iso88591" || name == "latin1") {
    std::string text;
    for (const char byte : bytes) append_utf8(text, static_cast<unsigned char>(byte));
    return convert(text, utf8);
  }
  const auto beyond_ascii = [](unsigned char byte) { return byte >= 0x80; };
  const std::string_view ascii(bytes.begin(),
                               std::find_if(bytes.begin(), bytes.end(), beyond_ascii));
  Decoded result = convert(ascii, utf8);
  if (result.text.size() < bytes.size())
    result.fault = join("the encoding ", quote(encoding),
                        " cannot be read; save the file as UTF-8, and declare that");
  return result;
}

char32_t join_surrogates(char32_t high, char32_t low) {
  if (high >> 10 != 0xD800 >> 10 || low >> 10 != 0xDC00 >> 10) return 0;
  return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
}

}  // namespace strata::detail::inline compiler::inline input
