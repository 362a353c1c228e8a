#include "commands.hpp"
#include "console.hpp"

namespace strata::cli {

int validate(const ValidateOptions& /*options*/) {
  return refuse("`strata validate` is not built yet");
}

}  // namespace strata::cli
