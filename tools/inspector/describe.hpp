// What the page is told, as JSON. page/types.js declares the same shapes.
#pragma once

#include <span>
#include <string>

#include "inspector/session.hpp"

namespace strata::inspector {

std::string status_json(const Session& session);
std::string chart_json(const Chart& chart);
/// Each finding, with the innermost state or transition whose element it lies in.
std::string findings_json(const Chart& chart, std::span<const Diagnostic> findings);

}  // namespace strata::inspector
