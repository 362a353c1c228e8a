#include "scenario_input.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "commands.hpp"

namespace strata::cli {

ScenarioInput::ScenarioInput(const std::string& path)
    : name_(path == "-" ? "<stdin>" : path),
      buffer_(std::size_t{64} << 10),
      reader_(name_, [this] { return read(); }),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY)) {
  struct stat status {};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) fail(errno);
  if (S_ISDIR(status.st_mode)) fail(EISDIR);
}

ScenarioInput::~ScenarioInput() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::optional<Result<Command>> ScenarioInput::next() {
  std::optional<Result<Command>> command = reader_.next();
  if (!failure_.empty()) command = failure_;
  return command;
}

std::string_view ScenarioInput::read() {
  if (!failure_.empty()) return {};
  std::fflush(stdout);
  const ssize_t count = ::read(descriptor_, buffer_.data(), buffer_.size());
  if (count >= 0) return {buffer_.data(), static_cast<std::size_t>(count)};
  fail(errno);
  return {};
}

void ScenarioInput::fail(int error) {
  failure_ = {{.file = name_,
               .code = "unreadable-file",
               .message = std::string("cannot read the scenario: ") + std::strerror(error)}};
}

int status_of(Ending ending) {
  if (ending == Ending::ok) return exit_fine;
  return ending == Ending::unusable ? exit_unusable : exit_at_fault;
}

}  // namespace strata::cli
