// Converts between JavaScript values and the engine's Value.
#pragma once

#include <optional>
#include <string>

#include "ecmascript/js.hpp"
#include "strata/value.hpp"

namespace strata::detail::ecmascript {

Js to_js(JSContext* context, Value value);

/// The result's text lies in `buffer`. Nothing when an exception is pending.
std::optional<Value> to_value(const Js& value, std::string& buffer);

}  // namespace strata::detail::ecmascript
