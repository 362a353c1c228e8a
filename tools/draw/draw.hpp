// Pictures of charts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "strata/chart.hpp"
#include "strata/diagnostic.hpp"

namespace strata::draw {

/// `svg` and `png` run Graphviz's `dot`, which must be on the PATH.
enum class Format : std::uint8_t { svg, png, dot, mermaid };

struct Options {
  /// The state to draw. States outside it appear, faintly, only where a transition joins them.
  Index root = 0;
  /// The levels of states to show below `root`. Deeper ones are folded into their ancestors.
  Index depth = no_index;
};

/// The most states and arrows, together, that are laid out for one picture.
inline constexpr std::size_t max_parts = 5000;

/// The picture's bytes, or one diagnostic, of code "graphviz" or "too-large".
///
/// The SVG has a group `#state-INDEX.state` for each state and `#transition-INDEX.transition` for
/// each transition, none inside another. Its colours are attributes, so any CSS rule overrides
/// them; docs/drawing.md lists the classes.
Result<std::string> render(const Chart& chart, Format format, const Options& options = {});

}  // namespace strata::draw
