#include "recorder/output.hpp"

#include <spdlog/spdlog.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <system_error>

#include "base/text.hpp"
#include "strata/paths.hpp"
#include "strata/spdlog.hpp"

namespace strata::detail::recorder {
namespace {

/// Whether writing here would destroy something, as `--record player.scxml` would.
bool holds_something_else(const std::filesystem::path& path) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return false;
  std::string start(recording_signature.size(), '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(start.data(), static_cast<std::streamsize>(start.size()));
  start.resize(static_cast<std::size_t>(file.gcount()));
  return !recording_signature.starts_with(start);
}

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

Recorder::Sink file_sink(std::string_view path) {
  const std::filesystem::path location = to_path(path);
  const std::string failure = join("cannot record to '", path, "': ");
  const auto refuse = [&](const std::string& cause) -> Recorder::Sink {
    return [message = failure + cause](std::string_view) { return message; };
  };

  if (holds_something_else(location)) return refuse("it exists and is not a recording");
  auto file = std::make_shared<std::ofstream>(location, std::ios::binary);
  if (!*file) return refuse(last_error());
  return [file, failure](std::string_view line) {
    file->write(line.data(), static_cast<std::streamsize>(line.size())).flush();
    return *file ? std::string() : failure + last_error();
  };
}

void log_by_default(const LogEntry& entry) {
  if (const auto logger = spdlog::default_logger()) write_to(*logger, entry);
}

}  // namespace strata::detail::recorder
