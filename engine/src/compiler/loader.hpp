// Turns SCXML text into a Chart: reads the XML, checks its grammar, and runs the passes that fill
// in the chart's tables. One load also compiles every chart that is known to be invoked.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "compiler/passes/unit.hpp"

namespace strata::detail::inline compiler {

class Loader final : InvokedCharts {
 public:
  /// The resolver is shared with the charts, which use it for what they invoke later.
  explicit Loader(std::shared_ptr<const LoadOptions> options);

  /// Call it once.
  Result<Chart> load(std::string_view name, std::string_view bytes);

 private:
  /// Returns whether the root may be handed out despite the errors.
  bool make_outline();
  /// What a Chart's pointer owns.
  struct Family {
    SourceSet sources;
    std::deque<ChartData> charts;
  };

  const ChartData* chart_in_file(Word reference) override;
  const ChartData* inline_chart(const Element& root) override;
  const ChartData* chart_in(Index source);
  void compile(const Element& root, ChartData& chart);

  std::shared_ptr<const LoadOptions> options_;
  bool has_sound_outline_ = false;  // of the root
  std::shared_ptr<Family> family_ = std::make_shared<Family>();
  LoadReport report_;
  Files files_;
  std::map<Index, ChartData*> by_source_;
  std::deque<Index> waiting_;  // sources whose charts are not compiled yet
};

}  // namespace strata::detail::inline compiler
