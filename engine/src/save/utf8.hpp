// Which strings JSON can hold.
#pragma once

#include <string_view>

namespace strata::detail {

bool is_utf8(std::string_view text);

}  // namespace strata::detail
