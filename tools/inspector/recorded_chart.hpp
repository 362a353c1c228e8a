// Loading a chart again from the sources that a recording holds.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "strata/chart.hpp"

namespace strata::inspector {

struct RecordedChart {
  Chart chart;
  std::vector<Diagnostic> warnings;
  std::map<std::string, Index, std::less<>> transitions;  // by `transition_key`
};

/// Takes what `Chart::sources()` gave and `LoadOptions::datamodel`, and reads no file.
Result<RecordedChart> load_recorded_chart(std::span<const Source> sources, std::string datamodel);

}  // namespace strata::inspector
