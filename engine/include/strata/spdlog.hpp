// Sends a program's log to the game's own spdlog logger or sink. Not part of <strata/strata.hpp>.
#pragma once

#include <spdlog/logger.h>

#include <memory>
#include <utility>

#include "strata/log.hpp"

namespace strata {

/// Problems are written at level `err`, and everything else at `info`.
inline void write_to(spdlog::logger& logger, const LogEntry& entry) {
  const auto level = entry.is_problem() ? spdlog::level::err : spdlog::level::info;
  if (logger.should_log(level)) logger.log(level, spdlog::string_view_t(to_string(entry)));
}

inline LogSink log_to(std::shared_ptr<spdlog::logger> logger) {
  return [logger = std::move(logger)](const LogEntry& entry) { write_to(*logger, entry); };
}

inline LogSink log_to(spdlog::sink_ptr sink) {
  return log_to(std::make_shared<spdlog::logger>("strata", std::move(sink)));
}

}  // namespace strata
