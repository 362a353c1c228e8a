// What a fuzzer feeds, and what it starts from. docs/limits.md says how to run one.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace strata::fuzz {

struct Target {
  std::string_view name;
  /// Returns whether the input was accepted, and throws if the engine broke a promise.
  bool (*feed)(std::string_view input);
  /// Inputs made from the project's own charts and scenarios.
  std::vector<std::string> (*seeds)();

  /// The inputs in findings/NAME, each of which once showed a fault.
  std::vector<std::string> findings() const;
};

extern const Target chart_target;
extern const Target expression_target;
extern const Target scenario_target;
extern const Target save_target;
extern const Target snapshot_target;
extern const Target recording_target;

/// Puts one line or quoted value of a text in the place of another, or before it. Unlike a change
/// of bytes, this tends to keep XML and JSON well formed.
std::string shuffled(std::string text, unsigned seed);

inline void require(bool kept, std::string_view promise) {
  if (!kept) throw std::logic_error("broken promise: " + std::string(promise));
}

}  // namespace strata::fuzz
