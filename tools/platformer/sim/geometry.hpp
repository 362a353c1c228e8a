// Points and boxes, in pixels. x grows to the right and y downwards.
#pragma once

#include <algorithm>
#include <cmath>

namespace platformer {

struct Vec {
  float x = 0;
  float y = 0;

  friend constexpr Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec operator*(Vec a, float scale) { return {a.x * scale, a.y * scale}; }
  friend constexpr bool operator==(Vec, Vec) = default;
};

inline float length(Vec v) { return std::sqrt(v.x * v.x + v.y * v.y); }

constexpr Vec mix(Vec from, Vec to, float share) { return from + (to - from) * share; }

/// Moves `value` toward `target`, by `most` at most.
constexpr float approach(float value, float target, float most) {
  return value < target ? std::min(value + most, target) : std::max(value - most, target);
}

/// Like std::clamp, but NaN gives `low`: an edited chart can produce any number.
constexpr float within(float value, float low, float high) {
  return value >= low ? std::min(value, high) : low;
}

struct Box {
  float left = 0;
  float top = 0;
  float right = 0;
  float bottom = 0;

  constexpr Box moved(Vec by) const {
    return {left + by.x, top + by.y, right + by.x, bottom + by.y};
  }
  constexpr bool overlaps(const Box& other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }
};

/// The box that stands on `feet`.
constexpr Box standing_box(Vec feet, float width, float height) {
  return {feet.x - width / 2, feet.y - height, feet.x + width / 2, feet.y};
}

}  // namespace platformer
