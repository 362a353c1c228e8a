// Turning what happened into a test.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "inspector/recording.hpp"

namespace strata::inspector {

/// A scenario that takes the chart through the states of the first `count` records, with `set` and
/// `when` for what the game and its hooks did. It is replayed as it is written, and where the
/// replay parts from the recording it ends with a comment that says so.
Result<std::string> export_scenario(const Recording& recording, std::size_t count,
                                    std::shared_ptr<const ScriptEngine> scripts = {});

}  // namespace strata::inspector
