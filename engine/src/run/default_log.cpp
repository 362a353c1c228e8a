#include "run/default_log.hpp"

#include <spdlog/spdlog.h>

#include "strata/spdlog.hpp"

namespace strata::detail::inline run {

void log_to_default(const LogEntry& entry) {
  if (const std::shared_ptr<spdlog::logger> logger = spdlog::default_logger())
    write_to(*logger, entry);
}

}  // namespace strata::detail::inline run
