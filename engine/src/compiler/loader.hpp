// One load: a chart, and every chart that it is known to invoke.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "compiler/files.hpp"

namespace strata::detail {

class Loader {
 public:
  /// The resolver is shared with the charts, which use it for what they invoke later.
  explicit Loader(std::shared_ptr<const Resolver> resolver);

  /// Call it once.
  Result<Chart> load(std::string_view name, std::string_view bytes);

  /// The tables of a chart in another file, which are filled in later. Null if it cannot be read.
  const ChartData* chart_in_file(Word reference);
  const ChartData* inline_chart(const Element& root);

 private:
  /// What a Chart's pointer owns.
  struct Family {
    SourceSet sources;
    std::deque<ChartData> charts;
  };

  const ChartData* chart_in(Index source);
  void compile(const Element& root, ChartData& chart);

  std::shared_ptr<const Resolver> resolver_;
  std::shared_ptr<Family> family_ = std::make_shared<Family>();
  Report report_;
  Files files_;
  std::map<Index, ChartData*> by_source_;
  std::deque<Index> waiting_;  // sources whose charts are not compiled yet
};

}  // namespace strata::detail
