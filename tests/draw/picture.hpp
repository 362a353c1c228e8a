// An SVG from the drawing library, read back so that tests can measure it.
#pragma once

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "draw/draw.hpp"
#include "draw/geometry.hpp"
#include "support/fixture.hpp"

namespace strata::test {

class Picture {
 public:
  explicit Picture(Chart chart, const draw::Options& options = {}) : chart_(std::move(chart)) {
    const std::string svg = value_of(draw::render(chart_, draw::Format::svg, options));
    if (!document_.load_string(svg.c_str())) throw std::runtime_error("not XML: " + svg);
  }

  const Chart& chart() const { return chart_; }
  pugi::xml_node state(Index index) const { return group("state-" + std::to_string(index)); }
  pugi::xml_node state(std::string_view name) const { return state(chart_.state(name).index()); }
  pugi::xml_node transition(Index index) const {
    return group("transition-" + std::to_string(index));
  }
  /// The one for the `nth` transition that the state holds.
  pugi::xml_node transition(std::string_view source, Index nth = 0) const {
    return transition(chart_.state_info(chart_.state(source).index()).first_transition + nth);
  }

 private:
  pugi::xml_node group(const std::string& id) const {
    return document_.child("svg").find_child_by_attribute("g", "id", id.c_str());
  }

  Chart chart_;
  pugi::xml_document document_;
};

/// A group's lines of text, with '|' between them.
inline std::string texts_of(pugi::xml_node group) {
  std::string text;
  for (const pugi::xml_node line : group.children("text"))
    text += (text.empty() ? "" : "|") + std::string(line.child_value());
  return text;
}

inline std::vector<draw::Curve> curves_of(pugi::xml_node group, std::string_view css_class) {
  std::vector<draw::Curve> curves;
  for (const pugi::xml_node path : group.children("path")) {
    if (path.attribute("class").value() != css_class) continue;
    std::string numbers = path.attribute("d").value();
    std::replace_if(
        numbers.begin(), numbers.end(),
        [](char letter) { return letter == ',' || letter == 'M' || letter == 'C'; }, ' ');
    std::istringstream in(numbers);
    draw::Curve& curve = curves.emplace_back();
    for (draw::Point point; in >> point.x >> point.y;) curve.push_back(point);
  }
  return curves;
}

inline draw::Rect bounds_of(pugi::xml_node group, std::string_view css_class = "box") {
  const draw::Curve curve = curves_of(group, css_class).at(0);
  draw::Point low = curve[0];
  draw::Point high = low;
  for (const draw::Point point : curve) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  return {low, high - low};
}

}  // namespace strata::test
