#include "program/program_data.hpp"

#include <algorithm>

namespace strata::detail::inline program {

// One without a name stands in for every type of the game's, which the W3C's are not.
const Handler* Linkage::handler(HandlerKind kind, std::string_view name) const {
  const auto found = std::find_if(
      bindings.handlers.rbegin(), bindings.handlers.rend(), [&](const HandlerBinding& bound) {
        return bound.kind == kind &&
               (bound.name == name || (bound.name.empty() && !name.starts_with("http")));
      });
  return found == bindings.handlers.rend() ? nullptr : &found->call;
}

}  // namespace strata::detail::inline program
