// What a picture shows, whatever its format: nested boxes and the arrows between them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "draw/draw.hpp"
#include "draw/text.hpp"

namespace strata::draw {

/// A position in `Diagram::boxes`.
using BoxId = std::size_t;
inline constexpr BoxId no_box = ~BoxId{0};

enum class Shape : std::uint8_t { leaf, final, compound, parallel, history, initial, fork };

struct Box {
  Shape shape = Shape::compound;
  Index state = no_index;  // none for initial dots and forks
  BoxId parent = no_box;
  std::size_t depth = 0;
  bool outside = false;  // stands for a state outside the subtree that is drawn
  std::vector<BoxId> children;
  std::vector<Line> title;    // its name, or H or H*
  std::vector<Line> details;  // entry and exit actions, and targetless transitions
};

/// A transition with several targets has an arrow to a fork, and one from there to each target.
struct Arrow {
  Index transition = 0;
  BoxId from = 0;
  BoxId to = 0;
  bool internal = false;
  std::vector<Line> label;
};

struct Diagram {
  std::vector<Box> boxes;     // box 0 is the page; a parent precedes its children
  std::vector<Arrow> arrows;  // those of one transition are adjacent

  /// The child of `ancestor` that is or holds `box`; `no_box` if there is none.
  BoxId child_toward(BoxId ancestor, BoxId box) const;
  bool is_region(BoxId box) const;
  /// The end of `arrow` that has children and is, or holds, the other end; or else `no_box`.
  BoxId enclosing_end(const Arrow& arrow) const;
  /// By box: whether it is some arrow's enclosing end. Neither DOT nor Mermaid can join a box to
  /// its own inside, so there such a box gets a small node that stands for it.
  std::vector<bool> find_stand_ins() const;
};

Diagram make_diagram(const Chart& chart, const Options& options);

/// `event [guard] / action` in full, on one line.
std::string describe(const TransitionInfo& transition);

std::string to_dot(const Diagram& diagram);
std::string to_mermaid(const Diagram& diagram);

}  // namespace strata::draw
