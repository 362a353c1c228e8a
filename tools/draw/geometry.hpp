// Points are the unit, and y grows downward.
#pragma once

#include <vector>

namespace strata::draw {

struct Point {
  double x = 0;
  double y = 0;

  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }
};

struct Rect {
  Point corner;  // top left
  Point size;

  static Rect around(Point centre, Point size) { return {centre - size * 0.5, size}; }
  Point centre() const { return corner + size * 0.5; }
  double right() const { return corner.x + size.x; }
  double bottom() const { return corner.y + size.y; }
};

/// Cubic Bézier segments: a start, then two controls and an end for each.
using Curve = std::vector<Point>;

/// Continues `curve` straight to `point`, or starts it there.
inline void line_to(Curve& curve, Point point) {
  if (!curve.empty()) curve.insert(curve.end(), {curve.back(), point});
  curve.push_back(point);
}

}  // namespace strata::draw
