// Running a built program as its user would. A suite that wants `strata` calls
// strata_test_with_cli(NAME) after strata_add_tests(NAME).
#pragma once

#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "process/process.hpp"
#include "support/files.hpp"

namespace strata::test {

using process::Finished;
using process::run_program;

/// Sets an environment variable, for the programs that are run while this object lives.
class Environment {
 public:
  Environment(const char* name, const std::string& value) : name_(name) {
    if (const char* const old = std::getenv(name)) old_ = old;
    set(value);
  }
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;
  ~Environment() { set(old_); }

 private:
  void set(const std::optional<std::string>& value) const {
#ifdef _WIN32
    _putenv_s(name_, value.value_or("").c_str());
#else
    value ? setenv(name_, value->c_str(), 1) : unsetenv(name_);
#endif
  }

  const char* name_;
  std::optional<std::string> old_;
};

#ifdef STRATA_CLI
inline Finished run_strata(std::vector<std::string> arguments, std::string_view input = {},
                           const std::string& folder = {}) {
  // Under Wine the path has no drive letter, and `folder` may be on another drive.
  arguments.insert(arguments.begin(), to_utf8(std::filesystem::absolute(STRATA_CLI)));
  return run_program(arguments, input, folder);
}
#endif

}  // namespace strata::test
