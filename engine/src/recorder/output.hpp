// A recorder's defaults: writing its lines to a file, and logging its failures.
#pragma once

#include <string_view>

#include "strata/recorder.hpp"

namespace strata::detail::recorder {

/// A file that cannot be opened gives a sink that refuses its first line.
Recorder::Sink file_sink(std::string_view path);

void log_by_default(const LogEntry& entry);

}  // namespace strata::detail::recorder
