// The text that a chart was read from, kept for diagnostics.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "strata/chart.hpp"

namespace strata::detail::inline chart {

struct LineColumn {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

class SourceSet {
 public:
  /// `source.text` must be UTF-8. Views of the texts added earlier may dangle afterwards.
  Index add(Source source);

  std::span<const Source> sources() const { return sources_; }
  LineColumn locate(Place place) const;
  Diagnostic diagnose(Place place, Severity severity, std::string code, std::string message) const;

 private:
  /// A known position. Each line starts with one, and a long line has more.
  struct Mark {
    std::uint32_t offset = 0;
    LineColumn position;
  };

  std::vector<Source> sources_;
  std::vector<std::vector<Mark>> marks_;
};

}  // namespace strata::detail::inline chart
