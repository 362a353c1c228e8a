#include <cstdio>
#include <string>

#include "commands.hpp"
#include "console.hpp"
#include "files.hpp"
#include "inspector/server.hpp"

namespace strata::cli {

int inspect(const InspectOptions& options) {
  const bool is_recording = inspector::is_recording(options.file);
  const auto session = is_recording
                           ? inspector::follow_recording(options.file)
                           : inspector::simulate_chart(
                                 options.file, {load_options(options.loading), script_engine()});
  print_problems(session.diagnostics());
  if (!session) return is_recording ? exit_unusable : status_of(session.diagnostics());

  inspector::serve(**session, script_engine(), options.port, [](int port) {
    print("http://127.0.0.1:" + std::to_string(port) + "/\n");
    std::fflush(stdout);
  });
  return refuse("cannot listen on port " + std::to_string(options.port) +
                " of 127.0.0.1; leave out --port to use any that is free");
}

}  // namespace strata::cli
