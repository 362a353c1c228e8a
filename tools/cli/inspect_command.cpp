#include "commands.hpp"
#include "console.hpp"

namespace strata::cli {

int inspect(const InspectOptions& /*options*/) {
  return refuse("`strata inspect` is not built yet");
}

}  // namespace strata::cli
