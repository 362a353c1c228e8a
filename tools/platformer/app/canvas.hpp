// Simple shapes, given in the world's pixels and drawn behind Dear ImGui's windows.
#pragma once

#include <imgui.h>

#include <cmath>
#include <cstdint>

#include "sim/geometry.hpp"

namespace platformer {

using Colour = ImU32;

constexpr Colour rgb(std::uint32_t hex, float opacity = 1) {
  return IM_COL32(hex >> 16, (hex >> 8) & 255, hex & 255,
                  static_cast<std::uint32_t>(within(opacity, 0, 1) * 255));
}

// Colours that more than one file uses, for `rgb`.
namespace ink {
inline constexpr std::uint32_t night = 0x14162b;
inline constexpr std::uint32_t cream = 0xfff3dc;
inline constexpr std::uint32_t gold = 0xffcf4d;
inline constexpr std::uint32_t red = 0xff4f64;
inline constexpr std::uint32_t mint = 0x5fdba7;
inline constexpr std::uint32_t ice = 0x9be7ff;
inline constexpr std::uint32_t wood = 0xb97a48;
inline constexpr std::uint32_t violet = 0xa77bf3;
}  // namespace ink

inline constexpr float full_turn = 6.2831853F;

inline Vec polar(float angle, float radius) {
  return Vec{std::cos(angle), std::sin(angle)} * radius;
}

/// The same number in [0, 1) for the same arguments, to scatter details.
constexpr float scatter(int a, int b) {
  std::uint32_t bits = static_cast<std::uint32_t>(a) * 0x9e3779b1U + static_cast<std::uint32_t>(b);
  bits = (bits ^ (bits >> 15)) * 0x85ebca6bU;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
  return static_cast<float>(bits >> 16) / 65536;
}

struct Canvas {
  Vec corner;  // the point of the world at the top left of the window
  float zoom = 1;
  float clock = 0;  // seconds, for what sways and glitters
  float glide = 1;  // how far this frame lies between the last two ticks
  ImDrawList* list = ImGui::GetBackgroundDrawList();

  Box visible() const {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    return Box{0, 0, size.x / zoom, size.y / zoom}.moved(corner);
  }
  ImVec2 at(Vec point) const { return {(point.x - corner.x) * zoom, (point.y - corner.y) * zoom}; }

  /// Its edges fall on whole pixels, so that tiles meet without a seam.
  void box(const Box& area, Colour colour, float rounding = 0) const {
    const ImVec2 from = at({area.left, area.top});
    const ImVec2 to = at({area.right, area.bottom});
    list->AddRectFilled({std::round(from.x), std::round(from.y)},
                        {std::round(to.x), std::round(to.y)}, colour, rounding * zoom);
  }
  void disc(Vec centre, float radius, Colour colour) const {
    list->AddCircleFilled(at(centre), radius * zoom, colour);
  }
  void line(Vec from, Vec to, float width, Colour colour) const {
    list->AddLine(at(from), at(to), colour, width * zoom);
  }
  /// A line with round ends.
  void stroke(Vec from, Vec to, float width, Colour colour) const {
    line(from, to, width, colour);
    disc(from, width / 2, colour);
    disc(to, width / 2, colour);
  }
  void triangle(Vec a, Vec b, Vec c, Colour colour) const {
    // Dear ImGui smooths the edges of clockwise shapes only.
    const bool clockwise = (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
    list->AddTriangleFilled(at(a), at(clockwise ? b : c), at(clockwise ? c : b), colour);
  }

  void heart(Vec centre, float size, Colour colour) const {
    for (const float side : {-1.0F, 1.0F})
      disc(centre + Vec{side * 0.47F, -0.3F} * size, size * 0.55F, colour);
    triangle(centre + Vec{-0.92F, 0} * size, centre + Vec{0.92F, 0} * size, centre + Vec{0, size},
             colour);
  }
  void star(Vec centre, float radius, float angle, Colour colour) const {
    for (int point = 0; point < 5; ++point) {
      const float way = angle + static_cast<float>(point) * full_turn / 5;
      const Vec base = polar(way + full_turn / 4, radius * 0.36F);
      triangle(centre + base, centre - base, centre + polar(way, radius), colour);
    }
  }
  void coin(Vec centre, float width) const {
    box(standing_box(centre + Vec{0, 8}, width, 16), rgb(0xd9922e), 8);
    box(standing_box(centre + Vec{0, 6}, width * 0.7F, 12), rgb(ink::gold), 6);
  }
};

}  // namespace platformer
