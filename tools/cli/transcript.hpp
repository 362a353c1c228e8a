// What `strata run` prints for the start and for each command.
#pragma once

#include <cstdint>
#include <string>

#include "strata/scenario.hpp"

namespace strata::cli {

class Transcript {
 public:
  enum class Format : std::uint8_t {
    json,
    text,
    answers,  // text without the commands, which someone has just typed
  };

  explicit Transcript(Format format) : format_(format) {}

  /// Prints the report, then its problems. `command` is null for the start.
  void add(const Command* command, const Report& report, const View& machine);

 private:
  void add_json(const Report& report, const View& machine);
  void add_text(const Command* command, const Report& report, const View& machine);

  Format format_;
  std::string text_;  // kept for its capacity
  // Most commands change neither the leaves nor the time, so their text is kept too.
  std::string active_;
  Duration time_;
  std::string seconds_ = "0";
};

}  // namespace strata::cli
