#include "snapshot/state.hpp"

#include "base/text.hpp"
#include "crowd/crowd_data.hpp"
#include "run/logging.hpp"

namespace strata::detail::inline snapshot {

std::string why_unsaveable(const std::vector<std::string>& names) {
  std::string text = "JSON cannot hold the value of ";
  for (const std::string& name : names)
    text += join(&name == names.data() ? "'" : ", '", name, "'");
  return text;
}

std::size_t refuse_call(const ProgramData& program, std::string_view call, std::string_view code,
                        std::string_view why) {
  refuse({.program = &program}, code, join(call, " was refused: ", why));
  return 0;
}

}  // namespace strata::detail::inline snapshot
