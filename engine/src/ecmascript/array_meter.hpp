// QuickJS counts a call of a built-in function as one instruction, however long it runs. Array
// methods can run for minutes on an array that takes no memory, such as `Array(4e9)`.
#pragma once

#include "ecmascript/js.hpp"

namespace strata::detail::js {

/// Makes the array methods that loop pay for the length of their arrays before they start.
bool meter_array_methods(JSContext* context);

}  // namespace strata::detail::js
