// What a save file holds, and the errors about one.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "migrate/named_state.hpp"
#include "strata/limits.hpp"

namespace strata::detail::inline save {

inline constexpr std::uint32_t save_version = 2;

struct SaveDocument {
  std::string chart;                // its name
  std::vector<std::string> states;  // all that it had, to tell an edited chart from another
  Duration time;
  std::optional<NamedState> machine;
  std::optional<NamedCrowd> crowd;
  std::optional<NamedEvent> message;
};

inline std::vector<Diagnostic> save_error(std::string_view file, std::string code,
                                          std::string message) {
  return {{.file = std::string(file), .code = std::move(code), .message = std::move(message)}};
}

inline std::string past_the_limit() {
  return join("it is larger than the limit of ", std::to_string(limits::save_bytes >> 20), " MiB");
}

}  // namespace strata::detail::inline save
