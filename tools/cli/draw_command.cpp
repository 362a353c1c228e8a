#include "commands.hpp"
#include "console.hpp"

namespace strata::cli {

int draw(const DrawOptions& /*options*/) { return refuse("`strata draw` is not built yet"); }

}  // namespace strata::cli
