#include "scenario_input.hpp"

#include <uv.h>

#include <cstdio>
#include <filesystem>

#include "commands.hpp"
#include "console.hpp"
#include "strata/paths.hpp"

namespace strata::cli {
namespace {

/// Runs one of libuv's file calls to its end. A negative result is an error.
template <class Call, class... Arguments>
int file_call(Call call, Arguments... arguments) {
  uv_fs_t request;
  const int result = call(nullptr, &request, arguments..., nullptr);
  uv_fs_req_cleanup(&request);
  return result;
}

}  // namespace

ScenarioInput::ScenarioInput(const std::string& path)
    : name_(path == "-" ? "<stdin>" : path),
      buffer_(std::size_t{64} << 10),
      reader_(name_, [this] { return read(); }),
      descriptor_(path == "-" ? standard_input
                              : file_call(uv_fs_open, path.c_str(), UV_FS_O_RDONLY, 0)) {
  if (std::error_code absent; std::filesystem::is_directory(to_path(path), absent))
    fail("it is a folder");
  else if (descriptor_ < 0)
    fail(uv_strerror(descriptor_));
}

ScenarioInput::~ScenarioInput() {
  if (descriptor_ > standard_input) file_call(uv_fs_close, descriptor_);
}

std::optional<Result<Command>> ScenarioInput::next() {
  if (read_ahead_.empty()) return read_command();
  Result<Command> first = std::move(read_ahead_.front());
  read_ahead_.pop_front();
  return first;
}

bool ScenarioInput::gives_start_values() {
  for (int left = 2; left > 0; --left) {
    std::optional<Result<Command>> command = read_command();
    if (!command) return false;
    const Result<Command>& read = read_ahead_.emplace_back(*std::move(command));
    if (!read || read->kind != CommandKind::chart) return read && read->kind == CommandKind::start;
  }
  return false;
}

std::optional<Result<Command>> ScenarioInput::read_command() {
  std::optional<Result<Command>> command = reader_.next();
  if (!failure_.empty()) command = failure_;
  return command;
}

std::string_view ScenarioInput::read() {
  if (!failure_.empty()) return {};
  std::fflush(stdout);
  // Unlike the standard's reads, this returns what a pipe has and does not wait for more.
  const uv_buf_t room = uv_buf_init(buffer_.data(), static_cast<unsigned>(buffer_.size()));
  const int count = file_call(uv_fs_read, descriptor_, &room, 1U, -1);
  if (count >= 0) return {buffer_.data(), static_cast<std::size_t>(count)};
  if (count != UV_EOF) fail(uv_strerror(count));
  return {};
}

void ScenarioInput::fail(const std::string& cause) {
  failure_ = {
      {.file = name_, .code = "unreadable-file", .message = "cannot read the scenario: " + cause}};
}

int status_of(Ending ending) {
  if (ending == Ending::ok) return exit_fine;
  return ending == Ending::unusable ? exit_unusable : exit_at_fault;
}

}  // namespace strata::cli
