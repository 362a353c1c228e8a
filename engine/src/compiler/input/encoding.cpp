// pugixml converts a few encodings too, but it keeps the result to itself, and drops what it cannot
// convert in silence. Diagnostics need the text, and users need to be told.
#include "compiler/input/encoding.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/recode.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "compiler/input/load_report.hpp"

namespace strata::detail::inline compiler::inline input {
namespace {

using namespace std::string_view_literals;

/// An encoding that shows in a file's first bytes.
struct WideForm {
  std::string_view name;
  std::string_view mark;
  std::string_view opening;  // '<'
};

constexpr std::array<WideForm, 4> wide_forms{{
    {"UTF-32BE", "\0\0\xFE\xFF"sv, "\0\0\0<"sv},
    {"UTF-32LE", "\xFF\xFE\0\0"sv, "<\0\0\0"sv},
    {"UTF-16BE", "\xFE\xFF"sv, "\0<"sv},
    {"UTF-16LE", "\xFF\xFE"sv, "<\0"sv},
}};

// Files that declare the first are written in the second, which extends it. Browsers do the same.
constexpr auto extensions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"iso88591", "cp1252"},
    {"latin1", "cp1252"},
    {"shiftjis", "cp932"},
    {"sjis", "cp932"},
    {"windows31j", "cp932"},
    {"gb2312", "gbk"},
    {"euckr", "cp949"},
});

bool is_control(char32_t code) { return code < ' ' && (code < '\t' || code > '\r'); }

std::string not_valid(std::string_view encoding) {
  return join("this is not valid ", encoding, "; save the file as UTF-8");
}

// `text` is UTF-8, or is meant to be. The file was in `encoding`.
Decoded checked(std::string_view text, std::string_view encoding) {
  const auto is_printable = [](char byte) { return byte >= ' ' && byte <= '~'; };
  for (std::string_view rest = text;;) {
    rest = {std::find_if_not(rest.begin(), rest.end(), is_printable), rest.end()};
    if (rest.empty()) return {std::string(text)};
    const std::string_view before = text.substr(0, text.size() - rest.size());
    const char32_t code = take_utf8(rest);
    if (!is_character(code)) return {std::string(before), not_valid(encoding)};
    if (is_control(code))
      return {std::string(before), join("a control character (code ", std::to_string(code),
                                        ") stands here; the file is binary, or is not ", encoding)};
  }
}

std::string_view declared_encoding(std::string_view bytes) {
  if (!bytes.starts_with("<?xml")) return {};
  bytes = bytes.substr(0, bytes.find("?>"));
  const std::size_t opening = bytes.find_first_of("\"'", bytes.find("encoding"));
  if (opening == std::string_view::npos) return {};
  bytes.remove_prefix(opening + 1);
  return bytes.substr(0, bytes.find_first_of("\"'"));
}

// Without any '/', which iconv takes for the start of options.
std::string lowered(std::string_view name, std::string_view dropped = {}) {
  std::string letters;
  for (const char letter : name)
    if (letter != '/' && dropped.find(letter) == std::string_view::npos)
      letters += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter | 0x20) : letter;
  return letters;
}

std::optional<Decoded> convert(std::string_view bytes, std::string_view encoding) {
  std::string name = lowered(encoding);
  for (const auto& [declared, wider] : extensions)
    if (lowered(encoding, "-_") == declared) name = wider;
  const std::optional<Recoded> recoded = recode(bytes, name);
  if (!recoded) return std::nullopt;
  Decoded result = checked(recoded->text, encoding);
  if (!recoded->is_whole && result.fault.empty()) result.fault = not_valid(encoding);
  return result;
}

Decoded unreadable(std::string_view ascii, std::string_view encoding) {
  return {checked(ascii, "ASCII").text,
          join("the encoding ", quote(encoding),
               " cannot be read; save the file as UTF-8, and declare that")};
}

}  // namespace

Decoded decode(std::string_view bytes, std::string_view encoding) {
  if (bytes.starts_with(utf8_mark)) return checked(bytes.substr(utf8_mark.size()), "UTF-8");
  for (const auto& [name, mark, opening] : wide_forms)
    if (const bool has_mark = bytes.starts_with(mark); has_mark || bytes.starts_with(opening))
      return convert(bytes.substr(has_mark ? mark.size() : 0), name).value_or(unreadable({}, name));

  if (encoding.empty()) encoding = declared_encoding(bytes);
  const std::string name = lowered(encoding, "-_");
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  const std::string_view ascii(bytes.begin(),
                               std::find_if_not(bytes.begin(), bytes.end(), is_ascii));
  // Editors that convert a file to UTF-8 tend to leave its declaration of UTF-16 as it was.
  if (name.empty() || name == "utf8" || name == "utf16" || ascii.size() == bytes.size())
    return checked(bytes, "UTF-8");
  return convert(bytes, encoding).value_or(unreadable(ascii, encoding));
}

}  // namespace strata::detail::inline compiler::inline input
