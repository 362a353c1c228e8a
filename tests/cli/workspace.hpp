// A folder to run `strata` in, which starts with the sample door.scxml and door.scenario.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "support/fixture.hpp"
#include "support/process.hpp"

namespace strata::test {

using Json = nlohmann::json;
using testing::HasSubstr;
using testing::Not;

inline std::string sample(const std::string& name) {
  return file_contents(STRATA_SOURCE_DIR "/tests/cli/samples/" + name);
}

/// Throws unless every line is JSON.
inline std::vector<Json> json_lines(const std::string& text) {
  std::vector<Json> objects;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) objects.push_back(Json::parse(line));
  return objects;
}

class Workspace : public testing::Test {
 protected:
  Workspace() {
    for (const char* name : {"door.scxml", "door.scenario"}) folder.write(name, sample(name));
  }

  Finished strata(const std::vector<std::string>& arguments, std::string_view input = {}) const {
    return run_strata(arguments, input, folder.path());
  }

  /// `strata run --format json` on a chart with this body.
  Finished run_chart(std::string_view body, std::string_view commands,
                     std::string_view attributes = {}) const {
    folder.write("chart.scxml", scxml(body, attributes));
    return strata({"run", "chart.scxml", "--format", "json"}, commands);
  }

  TempFolder folder;
};

}  // namespace strata::test
