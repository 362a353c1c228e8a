// What the page is told, as JSON. page/types.js declares the same shapes.
#pragma once

#include <span>
#include <string>

#include "inspector/session.hpp"

namespace strata::inspector {

std::string status_json(const Session& session);
std::string chart_json(const Chart& chart);
/// The transitions that listen to each event that came to one of the recording's charts, from the
/// `first` record on. The chart need not mention these events.
std::string listeners_json(const Recording& recording, std::size_t chart, std::size_t first);
/// Each finding, with the innermost state or transition whose element it lies in.
std::string findings_json(const Chart& chart, std::span<const Diagnostic> findings);

}  // namespace strata::inspector
