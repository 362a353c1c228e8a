#include "commands.hpp"
#include "console.hpp"

namespace strata::cli {

int header(const HeaderOptions& /*options*/) { return refuse("`strata header` is not built yet"); }

}  // namespace strata::cli
