// One machine's JavaScript.
#pragma once

#include <memory>

#include "ecmascript/code.hpp"

namespace strata::detail::js {

/// Null when there is not enough memory.
std::unique_ptr<ScriptSession> open_session(std::shared_ptr<const CompiledChart> chart);

}  // namespace strata::detail::js
