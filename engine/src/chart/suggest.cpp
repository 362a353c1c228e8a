// Guesses which name a misspelt one was meant to be.
#include "strata/chart.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

namespace strata {
namespace {

constexpr std::size_t longest_name = 64;

// For the Latin, Greek and Cyrillic alphabets, in which both cases take as many bytes.
unsigned lower(unsigned letter) {
  const auto in = [letter](unsigned first, unsigned last) {
    return letter >= first && letter <= last;
  };
  if (in('A', 'Z') || in(0xC0, 0xDE) || in(0x391, 0x3AB) || in(0x410, 0x42F)) return letter + 0x20;
  if (in(0x400, 0x40F)) return letter + 0x50;
  if (in(0x100, 0x137) || in(0x14A, 0x177)) return letter | 1U;
  return in(0x139, 0x148) || in(0x179, 0x17E) ? letter + letter % 2 : letter;
}

void assign_lowered(std::string& text, std::string_view name) {
  text = name;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const unsigned first = static_cast<unsigned char>(text[at]);
    if (first < 0x80) {
      text[at] = static_cast<char>(lower(first));
    } else if (first >> 5 == 0b110 && at + 1 < text.size()) {
      const unsigned letter =
          lower((first & 0x1FU) << 6 | (static_cast<unsigned char>(text[at + 1]) & 0x3FU));
      text[at] = static_cast<char>(0xC0U | letter >> 6);
      text[++at] = static_cast<char>(0x80U | (letter & 0x3FU));
    }
  }
}

// Insertions, deletions, replacements and swaps of neighbours. Gives up past `most`.
std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t most) {
  if (std::max(a.size(), b.size()) > longest_name) return a == b ? 0 : most + 1;
  if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) > most) return most + 1;
  std::array<std::array<std::uint8_t, longest_name + 1>, 3> rows{};
  for (std::size_t j = 0; j <= b.size(); ++j) rows[0][j] = static_cast<std::uint8_t>(j);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i - 1) % 3];
    std::uint8_t least = row[0] = static_cast<std::uint8_t>(i);
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const int replace = a[i - 1] == b[j - 1] ? 0 : 1;
      int cost = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + replace});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost = std::min(cost, rows[(i - 2) % 3][j - 2] + 1);
      row[j] = static_cast<std::uint8_t>(cost);
      least = std::min(least, row[j]);
    }
    if (least > most) return most + 1;
  }
  return rows[a.size() % 3][b.size()];
}

}  // namespace

std::string did_you_mean(std::string_view name, std::span<const std::string_view> candidates) {
  std::string wanted;
  std::string offered;
  assign_lowered(wanted, name);
  std::size_t most = std::min<std::size_t>(name.size() / 3, 5);
  std::string_view best;
  for (const std::string_view candidate : candidates) {
    if (candidate.empty() || candidate == name) continue;
    if (candidate.size() > longest_name && candidate.size() != name.size()) continue;
    assign_lowered(offered, candidate);
    const std::size_t distance = edit_distance(wanted, offered, most);
    if (distance > most) continue;
    best = candidate;
    if (distance == 0) break;
    most = distance - 1;
  }
  return best.empty() ? std::string() : "; did you mean '" + std::string(best) + "'?";
}

}  // namespace strata
