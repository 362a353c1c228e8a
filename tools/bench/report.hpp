// Prints measurements.
#pragma once

#include <ostream>
#include <span>
#include <string>

#include "harness.hpp"

namespace bench {

struct Row {
  std::string workload;
  std::string engine;
  Result best;
  double ratio = 0;  // to the first engine of the workload, which is the switch where there is one
};

void print_text(std::ostream& out, const Row& row);
void print_json(std::ostream& out, const Row& row);
/// A bar chart, as SVG, of the workloads that the switch and the libraries both run.
void print_plot(std::ostream& out, std::span<const Row> rows);

}  // namespace bench
