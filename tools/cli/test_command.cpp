#include "commands.hpp"
#include "console.hpp"

namespace strata::cli {

int test(const TestOptions& /*options*/) { return refuse("`strata test` is not built yet"); }

}  // namespace strata::cli
