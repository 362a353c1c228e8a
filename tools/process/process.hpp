// Running another program and collecting what it prints, on any system.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace strata::process {

struct Finished {
  int status = 0;  // above 128 when a signal ended it; -1 when it could not be started
  std::string out;
  std::string err;  // or why it could not be started

  bool started() const { return status != -1; }
};

/// Runs the program `words[0]` in `folder`, or else in ours, with `input` as its standard input,
/// and waits for it. A bare name is looked for on the PATH. No shell sees the words.
Finished run_program(std::vector<std::string> words, std::string_view input = {},
                     const std::string& folder = {});

}  // namespace strata::process
