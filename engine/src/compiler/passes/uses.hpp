// Reads the chart that a game:use names, for the first pass to put in its place.
#pragma once

#include <string_view>

#include "compiler/passes/unit.hpp"

namespace strata::detail::inline compiler::inline passes {

/// Owns the elements of the used files, and so must last until the chart is compiled.
class UseReader {
 public:
  UseReader(Files& files, ChartData& chart, LoadReport& report)
      : files_(files), chart_(chart), report_(report) {}

  /// The <scxml> for the game:use of the state with this element and index. Null after an error.
  const Element* read(const Element& holder, Index state);

 private:
  bool check_holder(const Element& holder);
  bool check_depth(Index file, Word reference);
  bool check_root(const Element& root, Place use);

  Files& files_;
  ChartData& chart_;
  LoadReport& report_;
  Arena arena_;
};

}  // namespace strata::detail::inline compiler::inline passes
