#include <random>

#include "fuzz/targets/targets.hpp"

namespace strata::fuzz {

std::string shuffled(std::string text, unsigned seed) {
  std::minstd_rand random(seed);
  const bool by_lines = random() % 2 == 0;
  std::vector<std::size_t> ends;
  for (std::size_t at = 0; at < text.size(); ++at)
    if (text[at] == (by_lines ? '\n' : '"')) ends.push_back(at);
  if (ends.size() < 2) return text;

  const auto pick = [&] {
    const std::size_t first =
        by_lines ? random() % (ends.size() - 1) : random() % (ends.size() / 2) * 2;
    return std::pair(ends[first], ends[first + 1] - ends[first]);
  };
  const auto [from, size] = pick();
  const auto [to, old_size] = pick();
  return text.replace(to, by_lines && random() % 2 == 0 ? 0 : old_size, text.substr(from, size));
}

}  // namespace strata::fuzz
