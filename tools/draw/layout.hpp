// Where everything goes on the page.
#pragma once

#include <vector>

#include "draw/diagram.hpp"
#include "draw/geometry.hpp"

namespace strata::draw {

/// Around the text and the children of a box.
inline constexpr Point padding{12, 7};
/// The room that a final state keeps for its ring, left of its text.
inline constexpr double ring_room = 22;

struct PlacedBox {
  Rect rect;
  double text_x = 0;   // from its left; chosen so that no arrow crosses the text
  bool tiled = false;  // its regions fill it, side by side
};

struct PlacedArrow {
  Curve curve;  // from the source to the target
  Rect label;
};

/// In the order of the diagram's boxes and arrows.
struct Layout {
  std::vector<PlacedBox> boxes;
  std::vector<PlacedArrow> arrows;
};

Result<Layout> lay_out(const Diagram& diagram);

}  // namespace strata::draw
