#include "draw/text.hpp"

#include <array>

namespace strata::draw {
namespace {

constexpr std::size_t longest_name = 80;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

/// The width, in ems, of the character that starts with `lead`.
double ems(char lead) {
  const auto among = [&](std::string_view letters) { return letters.find(lead) != letters.npos; };
  if (static_cast<unsigned char>(lead) >= 0xE0) return 1.0;  // CJK, symbols and emoji
  if (among(" ijlI.,:;'|/\\")) return 0.32;
  if (among("frt!()[]-\"")) return 0.41;
  if (among("mMW@%")) return 0.97;
  if (among("w<>=+&#^~")) return 0.83;
  return lead >= 'a' || (lead >= '0' && lead <= '9') ? 0.62 : 0.71;
}

/// `text` with each run of spaces and control characters made one space, and none at the ends.
std::string single_spaced(std::string_view text) {
  std::string result;
  bool gap = false;
  for (const char byte : text) {
    const bool blank = static_cast<unsigned char>(byte) <= ' ';
    if (!blank && gap && !result.empty()) result += ' ';
    if (!blank) result += byte;
    gap = blank;
  }
  return result;
}

/// The bytes that the first `count` characters take.
std::size_t prefix_size(std::string_view text, std::size_t count) {
  std::size_t size = 0;
  for (; size < text.size(); ++size)
    if (!continues_character(text[size]) && count-- == 0) break;
  return size;
}

/// The bytes of the first line: it ends between statements, conditions or words if it can.
std::size_t line_size(std::string_view text, std::size_t columns) {
  const std::size_t size = prefix_size(text, columns);
  if (text.size() <= size + 3) return text.size();
  for (const std::string_view joint : {"; ", " or ", " || ", " and ", " && ", " "}) {
    const std::size_t found = text.rfind(joint, size);
    if (found != text.npos && found > size / 4) return found + joint.find(' ');
  }
  // A name stays whole, unless it is longer than any that people write.
  const std::size_t word_end = std::min(text.find(' ', size), text.size());
  return word_end <= prefix_size(text, std::max(columns, longest_name)) ? word_end : size;
}

}  // namespace

const Font& font_of(Role role) {
  static constexpr std::array<Font, 5> fonts{{
      {"name", 13, true, "#1c2433"},
      {"detail", 10, false, "#5a6578"},
      {"event", 11, false, "#1d4fb8"},
      {"guard", 10, false, "#9a5200"},
      {"action", 10, false, "#5a6578"},
  }};
  return fonts[static_cast<std::size_t>(role)];
}

double width_of(const Line& line) {
  double width = 0;
  for (const char byte : line.text)
    if (!continues_character(byte)) width += ems(byte);
  const Font& font = font_of(line.role);
  return width * font.size * (font.bold ? 1.12 : 1.0);
}

double height_of(const Line& line) { return font_of(line.role).size + 4; }

std::vector<std::string> wrap(std::string_view text, std::size_t columns) {
  constexpr std::size_t max_lines = 4;
  const std::string spaced = single_spaced(text);
  std::vector<std::string> lines;
  std::string_view rest = spaced;
  while (!rest.empty() && lines.size() < max_lines) {
    const std::size_t size = line_size(rest, columns);
    lines.emplace_back(rest.substr(0, size));
    rest.remove_prefix(size);
    if (rest.starts_with(' ')) rest.remove_prefix(1);
  }
  if (!rest.empty()) lines.back() += "…";
  return lines;
}

std::string joined(const std::vector<Line>& lines, std::string_view separator) {
  std::string text;
  for (const Line& line : lines) {
    if (!text.empty()) text += separator;
    text += line.text;
  }
  return text;
}

std::ostringstream number_writer() {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  return out;
}

std::string xml_escaped(std::string_view text) {
  std::string result;
  for (const char byte : text) {
    if (byte == '&' || byte == '<' || byte == '>' || byte == '"')
      result += "&#" + std::to_string(byte) + ';';
    else
      result += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
  }
  return result;
}

std::string dot_escaped(std::string_view text) {
  std::string result;
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') result += '\\';
    result += byte;
    if (byte == '&') result += "amp;";  // Graphviz reads entities in every label
  }
  return result;
}

}  // namespace strata::draw
