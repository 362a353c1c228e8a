// A recorder that writes to memory.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "strata/recorder.hpp"

namespace strata::test {

struct Tape {
  /// The lines since the last call, without their newlines.
  std::vector<std::string> take() { return std::exchange(unread, {}); }

  std::string bytes;
  std::vector<std::string> unread;
  Recorder recorder{[this](std::string_view line) {
    bytes += line;
    unread.emplace_back(line.substr(0, line.size() - 1));
    return std::string();
  }};
};

}  // namespace strata::test
