#include "commands.hpp"
#include "console.hpp"

namespace strata::cli {

int run(const RunOptions& /*options*/) { return refuse("`strata run` is not built yet"); }

}  // namespace strata::cli
