#include "compiler/xml/text_builder.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "base/utf8.hpp"
#include "compiler/input/encoding.hpp"

namespace strata::detail::inline compiler::inline xml {
namespace {

// What "&name;" stands for, or nothing.
std::string entity_value(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, char>, 5> entities{
      {{"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}}};
  for (const auto& [known, value] : entities)
    if (name == known) return {value};

  std::string value;
  if (!name.starts_with('#')) return value;
  const bool hexadecimal = name.starts_with("#x");
  name.remove_prefix(hexadecimal ? 2 : 1);
  std::uint32_t code = 0;
  const char* const end = name.data() + name.size();
  if (std::from_chars(name.data(), end, code, hexadecimal ? 16 : 10).ptr == end && code != 0 &&
      is_character(code))
    append_utf8(value, code);
  return value;
}

// The length of the "&name;" that `raw` starts with, or 0.
std::size_t entity_length(std::string_view raw) {
  if (raw[0] != '&') return 0;
  const std::size_t end = raw.find_first_of(";&<>=()'\" \t\r\n", 1);
  return end != std::string_view::npos && end > 1 && raw[end] == ';' ? end + 1 : 0;
}

}  // namespace

void TextBuilder::append(std::string_view piece, Place place) {
  if (value_.empty()) {
    place_ = place;
  } else {
    const Place next = Text(value_, place_, anchors_).place_at(value_.size());
    if (next.source != place.source || next.offset != place.offset)
      anchors_.push_back({value_.size(), place});
  }
  value_ += piece;
}

Text TextBuilder::finish(Arena& arena) {
  const Text text(arena.keep(value_), std::exchange(place_, {}), arena.keep<Anchor>(anchors_));
  value_.clear();
  anchors_.clear();
  return text;
}

void TextBuilder::append_xml(std::string_view raw, Place place, TextKind kind, LoadReport& report) {
  const auto is_special = [kind](char letter) {
    return letter == '\r' || (letter == '&' && kind != TextKind::cdata) ||
           (kind == TextKind::attribute && (letter == '\n' || letter == '\t' || letter == '<'));
  };
  const auto take = [&](std::size_t length, std::string_view meaning) {
    append(meaning, place);
    raw.remove_prefix(length);
    place.offset += static_cast<std::uint32_t>(length);
  };
  bool warned = false;
  while (!raw.empty()) {
    const std::string_view plain(raw.begin(), std::find_if(raw.begin(), raw.end(), is_special));
    if (!plain.empty()) {
      take(plain.size(), plain);
    } else if (raw[0] != '&' && raw[0] != '<') {
      take(raw.starts_with("\r\n") ? 2 : 1, kind == TextKind::attribute ? " " : "\n");
    } else if (const std::size_t length = entity_length(raw); length > 0) {
      const std::string value = entity_value(raw.substr(1, length - 2));
      if (value.empty())
        report.error(place, "malformed-xml",
                     join("unknown entity ", quote(raw.substr(0, length)),
                          "; only &amp; &lt; &gt; &quot; &apos; and character numbers are read"));
      take(length, value.empty() ? " " : value);
    } else {
      if (!std::exchange(warned, true))
        report.warning(place, "unescaped-character",
                       join("other XML tools refuse a bare '", raw[0], "'; write ",
                            raw[0] == '<' ? "&lt;" : "&amp;, or 'and' for '&&'"));
      take(1, raw.substr(0, 1));
    }
  }
  append({}, place);
}

}  // namespace strata::detail::inline compiler::inline xml
