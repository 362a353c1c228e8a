// Where the log goes when the game gives no sink.
#include <spdlog/spdlog.h>

#include "runtime/run.hpp"
#include "strata/spdlog.hpp"

namespace strata::detail {

void log_to_default(const LogEntry& entry) {
  if (const std::shared_ptr<spdlog::logger> logger = spdlog::default_logger())
    write_to(*logger, entry);
}

}  // namespace strata::detail
