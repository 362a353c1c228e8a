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

struct ChartData;

/// A game:use.
struct Use {
  const ChartData* chart = nullptr;  // that has it
  Index state = no_index;
  Place place;
};

class SourceSet {
 public:
  /// `source.text` must be UTF-8. Views of the texts added earlier may dangle afterwards.
  Index add(Source source);

  /// Adds a file again, for one use of it.
  Index add_copy(Index source, const Use& use, std::string state_name);

  /// For a copy, the file and the use. Any other source is its own original, and has no use.
  Index original(Index source) const { return origins_[source].file; }
  const Use& use_of(Index source) const { return origins_[source].use; }
  /// For a message about a place in a copy: " (in the use by 'Slam' at boss.scxml:12)".
  std::string note_on_use(Place place) const;

  std::span<const Source> sources() const { return sources_; }
  LineColumn locate(Place place) const;
  Diagnostic diagnose(Place place, Severity severity, std::string code, std::string message) const;

 private:
  /// A known position. Each line starts with one, and a long line has more.
  struct Mark {
    std::uint32_t offset = 0;
    LineColumn position;
  };

  struct Origin {
    Index file = 0;
    Use use;
  };

  std::vector<Source> sources_;
  std::vector<Origin> origins_;
  std::vector<std::vector<Mark>> marks_;
};

}  // namespace strata::detail::inline chart
