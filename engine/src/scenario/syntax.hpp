// The keywords and quoting of scenario lines, shared by the parser and the formatter.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "strata/scenario.hpp"

namespace strata::detail::inline scenario {

struct Keyword {
  std::string_view name;
  std::string_view example;
};

/// By CommandKind.
inline constexpr std::array<Keyword, 17> keywords{{
    {},
    {"chart", "chart player.scxml"},
    {"send", "send hit damage=3"},
    {"set", "set on_floor = false"},
    {"set", "set can_stand() = true"},
    {"step", "step 16ms"},
    {"active", "active Jump Normal"},
    {"expect", "expect hp == 3"},
    {"save", "save slot.json"},
    {"load", "load slot.json"},
    {"reload", "reload player.scxml"},
    {"start", "start hp=50 sight=20"},
    {"goto", "goto Stunned"},
    {"sent", "sent open"},
    {"finish", "finish anim"},
    {"called", "called strike(4)"},
    {"called", "called strike(4)"},
}};

constexpr const Keyword& keyword_of(CommandKind kind) {
  return keywords[static_cast<std::size_t>(kind)];
}

/// The value that a word without quotes stands for, if it is a number, true, null or the like.
std::optional<Value> read_constant(std::string_view word);

constexpr bool is_quote(char letter) { return letter == '"' || letter == '\''; }

constexpr bool is_name_letter(unsigned char byte) {
  const int lower = byte | 0x20;
  return (lower >= 'a' && lower <= 'z') || (byte >= '0' && byte <= '9') || byte >= 0x80 ||
         byte == '_' || byte == '$' || byte == '.';
}

/// Just past the string that opens at `text[open]`, or `npos` when it is not closed.
constexpr std::size_t string_end(std::string_view text, std::size_t open) {
  for (std::size_t i = open + 1; i < text.size(); i += text[i] == '\\' ? 2U : 1U)
    if (text[i] == text[open]) return i + 1;
  return std::string_view::npos;
}

}  // namespace strata::detail::inline scenario
