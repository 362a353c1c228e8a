// The JavaScript data model of one machine: its global variables, and the running of its scripts.
#pragma once

#include <memory>

#include "ecmascript/code.hpp"

namespace strata::detail::ecmascript {

/// Null when there is not enough memory.
std::unique_ptr<ScriptSession> open_session(std::shared_ptr<const CompiledChart> chart);

}  // namespace strata::detail::ecmascript
