#include "program/program_data.hpp"

#include <algorithm>

namespace strata::detail::inline program {

const Handler* Linkage::handler(HandlerKind kind, std::string_view name) const {
  const auto found = std::find_if(
      bindings.handlers.rbegin(), bindings.handlers.rend(),
      [&](const HandlerBinding& bound) { return bound.kind == kind && bound.name == name; });
  return found == bindings.handlers.rend() ? nullptr : &found->call;
}

}  // namespace strata::detail::inline program
