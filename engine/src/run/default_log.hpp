// Where the log goes when the game gives no sink. It is apart because spdlog's header is slow to
// compile.
#pragma once

#include "strata/log.hpp"

namespace strata::detail::inline run {

void log_to_default(const LogEntry& entry);

}  // namespace strata::detail::inline run
