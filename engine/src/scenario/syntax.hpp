// The keywords and quoting of scenario lines, shared by the parser and the formatter.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "strata/scenario.hpp"

namespace strata::detail::inline scenario {

struct Keyword {
  std::string_view name;
  std::string_view example;
};

/// By CommandKind.
inline constexpr std::array<Keyword, 12> keywords{{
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
}};

constexpr const Keyword& keyword_of(CommandKind kind) {
  return keywords[static_cast<std::size_t>(kind)];
}

constexpr bool is_quote(char letter) { return letter == '"' || letter == '\''; }

/// Just past the string that opens at `text[open]`, or `npos` when it is not closed.
constexpr std::size_t string_end(std::string_view text, std::size_t open) {
  for (std::size_t i = open + 1; i < text.size(); i += text[i] == '\\' ? 2U : 1U)
    if (text[i] == text[open]) return i + 1;
  return std::string_view::npos;
}

}  // namespace strata::detail::inline scenario
