// Results in the formats that other programs read. Bad UTF-8 becomes U+FFFD in all of them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "commands.hpp"
#include "strata/diagnostic.hpp"

namespace strata::cli {

/// One object a line.
std::string to_json_lines(std::span<const Diagnostic> diagnostics);
/// A SARIF 2.1.0 log.
std::string to_sarif(std::span<const Diagnostic> diagnostics);

struct TestResult {
  std::string file;
  int status = exit_fine;
  std::vector<Diagnostic> diagnostics;
  double seconds = 0;
};

std::string to_junit(std::span<const TestResult> results);

}  // namespace strata::cli
