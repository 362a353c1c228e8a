// A finished picture as curves and text, which SVG and PNG both paint.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "draw/layout.hpp"

namespace strata::draw {

inline constexpr std::string_view paper_colour = "#ffffff";
inline constexpr double pen_width = 1.2;

struct Figure {
  std::string_view css_class;
  Curve curve;
  std::string_view fill;  // empty for none, as is `stroke`
  std::string_view stroke;
  bool dashed = false;
};

struct Text {
  Line line;
  Point anchor;  // halfway up the line, at its left or its centre
  bool centred = false;
};

/// One state or transition, painted in this order.
struct Group {
  std::string id;
  std::string css_classes;
  std::string tooltip;
  std::vector<Figure> figures;
  std::vector<Text> texts;
};

struct Scene {
  Point size;
  std::vector<Group> groups;
};

Scene make_scene(const Chart& chart, const Diagram& diagram, const Layout& layout);

std::string to_svg(const Scene& scene);
Result<std::string> to_png(const Scene& scene);

}  // namespace strata::draw
