// What is being inspected: a recording on disk, or a chart that is simulated into one.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "inspector/recording.hpp"

namespace strata::inspector {

struct SessionOptions {
  LoadOptions load;
  std::shared_ptr<const ScriptEngine> scripts;
};

/// For one thread at a time.
class Session {
 public:
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  virtual ~Session() = default;

  const std::string& path() const { return path_; }
  const Recording& recording() const { return recording_; }
  /// Changes when the recording starts afresh, rather than grows.
  std::uint64_t generation() const { return generation_; }
  /// What is wrong with the file now, if anything is.
  std::string problem() const;

  /// Catches up with the file.
  virtual void refresh() = 0;

  virtual bool is_simulated() const { return false; }
  /// Runs a line of a scenario that touches no file. These two return what went wrong, if anything.
  virtual std::string command(std::string_view /*line*/) { return read_only; }
  virtual std::string restart() { return read_only; }
  /// What the functions of a simulation return.
  virtual Values results() const { return {}; }

 protected:
  Session(std::string path, Recording recording);

  std::string path_;
  Recording recording_;
  std::uint64_t generation_;
  std::string file_problem_;

 private:
  static constexpr const char* read_only = "a recording takes no commands";
};

/// Whether the file is meant as a recording and not as a chart, by its name or its first character.
bool is_recording(const std::string& path);

Result<std::unique_ptr<Session>> follow_recording(const std::string& path);
Result<std::unique_ptr<Session>> simulate_chart(const std::string& path,
                                                const SessionOptions& options);

}  // namespace strata::inspector
