// Which borders each arrow crosses. Arrows cross only at the top and the bottom of a box, so that
// the contents of each box can be laid out alone, as a graph whose edges all lead downward.
#pragma once

#include <cstddef>
#include <vector>

#include "draw/diagram.hpp"

namespace strata::draw {

/// The part of an arrow that lies among the children of one box.
struct Leg {
  BoxId container = 0;
  BoxId upper = no_box;  // a child, or none for the container's top border
  BoxId lower = no_box;  // a child, or none for its bottom border
  bool labelled = false;
};

struct Route {
  BoxId upper = 0;  // the arrow's two ends
  BoxId lower = 0;
  bool upward = false;    // the arrow points at `upper`
  std::vector<Leg> legs;  // from the top down
};

/// One for each arrow.
std::vector<Route> plan_routes(const Diagram& diagram);

}  // namespace strata::draw
