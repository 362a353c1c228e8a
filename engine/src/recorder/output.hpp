// Where a recording's lines and its failures go by default.
#pragma once

#include <string_view>

#include "strata/recorder.hpp"

namespace strata::detail::recording {

/// A file that cannot be opened gives a sink that refuses its first line.
Recorder::Sink file_sink(std::string_view path);

void log_by_default(const LogEntry& entry);

}  // namespace strata::detail::recording
