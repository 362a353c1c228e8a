// Graphviz arranges the children of each box, innermost boxes first. To the graph around it, a
// finished box is a node of known size with a port wherever an arrow crosses its border.
#include "draw/layout.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "draw/graphviz.hpp"
#include "draw/route.hpp"

namespace strata::draw {
namespace {

constexpr double margin = 16;  // between a box's border and its children

Point size_of(const std::vector<Line>& lines) {
  Point size;
  for (const Line& line : lines)
    size = {std::max(size.x, line.indent + width_of(line)), size.y + height_of(line)};
  return size;
}

Point text_size(const Box& box) {
  const Point title = size_of(box.title);
  const Point details = size_of(box.details);
  const double height = title.y + (box.details.empty() ? 0 : details.y + padding.y);
  return Point{std::ceil(std::max(title.x, details.x)), height} + padding * 2;
}

Point childless_size(const Box& box, double arrows) {
  if (box.shape == Shape::initial) return {12, 12};
  if (box.shape == Shape::history) return {30, 30};
  if (box.shape == Shape::fork) return {48, 5};
  const Point text = text_size(box);
  const double room_for_arrows = std::clamp(14 * arrows, 76.0, 300.0);
  return {std::max(text.x + (box.shape == Shape::final ? ring_room : 0), room_for_arrows), text.y};
}

class Arranger {
 public:
  explicit Arranger(const Diagram& diagram)
      : diagram_(diagram), routes_(plan_routes(diagram)), contents_(diagram.boxes.size()) {
    layout_.boxes.resize(diagram.boxes.size());
    layout_.arrows.resize(diagram.arrows.size());
    for (std::size_t arrow = 0; arrow < routes_.size(); ++arrow)
      for (const Leg& leg : routes_[arrow].legs) contents_[leg.container].legs[arrow].leg = leg;
  }

  Result<Layout> run() {
    std::map<std::size_t, std::vector<BoxId>, std::greater<>> levels;
    for (BoxId box = 0; box < diagram_.boxes.size(); ++box)
      levels[diagram_.boxes[box].depth].push_back(box);

    std::vector<double> arrows_at(diagram_.boxes.size());
    for (const Arrow& arrow : diagram_.arrows)
      for (const BoxId end : {arrow.from, arrow.to}) ++arrows_at[end];

    for (const auto& [depth, boxes] : levels) {
      std::vector<BoxId> containers;
      std::vector<Graph> graphs;
      for (const BoxId box : boxes) {
        if (diagram_.boxes[box].children.empty()) {
          rect(box).size = childless_size(diagram_.boxes[box], arrows_at[box]);
        } else if (can_tile(box)) {
          tile(box);
        } else {
          containers.push_back(box);
          graphs.push_back(graph_of(box));
        }
      }
      Result<std::vector<Graph>> arranged = arrange(std::move(graphs));
      if (!arranged) return arranged.diagnostics();
      for (std::size_t index = 0; index < containers.size(); ++index)
        enclose(containers[index], std::move((*arranged)[index]));
    }
    for (BoxId box = 1; box < diagram_.boxes.size(); ++box) put_on_page(box);
    for (std::size_t arrow = 0; arrow < routes_.size(); ++arrow) join_legs(arrow);
    return std::move(layout_);
  }

 private:
  struct PlacedLeg {
    Leg leg;
    std::size_t first_edge = 0;  // in the container's graph; a label makes it two edges
    std::size_t end_edge = 0;
    int port = 0;  // where it meets the container's border, if it does
  };

  struct Contents {
    std::map<std::size_t, PlacedLeg> legs;  // by arrow
    Graph graph;
    Point origin;  // of the graph, in the box
  };

  Rect& rect(BoxId box) { return layout_.boxes[box].rect; }

  /// Where `arrow` passes through the border of `box`; 0 if it ends there.
  int port_of(BoxId box, std::size_t arrow) const {
    const auto leg = contents_[box].legs.find(arrow);
    return leg == contents_[box].legs.end() ? 0 : leg->second.port;
  }

  /// Regions can share borders unless some arrow needs room between or around them.
  bool can_tile(BoxId box) const {
    const auto& children = diagram_.boxes[box].children;
    const auto& legs = contents_[box].legs;
    return std::all_of(children.begin(), children.end(),
                       [&](BoxId child) { return diagram_.is_region(child); }) &&
           std::all_of(legs.begin(), legs.end(), [&](const auto& entry) {
             const Leg& leg = entry.second.leg;
             return !leg.labelled && port_of(std::min(leg.upper, leg.lower), entry.first) != 0;
           });
  }

  void tile(BoxId box) {
    const double top = text_size(diagram_.boxes[box]).y;
    Point size;
    for (const BoxId region : diagram_.boxes[box].children) {
      rect(region).corner = {size.x, top};
      size = {rect(region).right(), std::max(size.y, rect(region).bottom())};
    }
    for (auto& [arrow, placed] : contents_[box].legs) {
      const BoxId region = std::min(placed.leg.upper, placed.leg.lower);
      placed.port = static_cast<int>(rect(region).corner.x) + port_of(region, arrow);
    }
    rect(box).size = size;
    layout_.boxes[box].tiled = true;
    place_text(box);
  }

  /// The children are the first nodes. A label is a node too, which the arrow passes behind.
  Graph graph_of(BoxId box) {
    Graph graph;
    std::map<BoxId, std::size_t> node_of;
    const auto add_node = [&](Point size, bool round, Graph::Rank rank) {
      graph.nodes.push_back({{{}, size}, round, rank});
      return graph.nodes.size() - 1;
    };
    for (const BoxId child : diagram_.boxes[box].children) {
      const Shape shape = diagram_.boxes[child].shape;
      const bool round = shape == Shape::initial || shape == Shape::history;
      node_of[child] = add_node(rect(child).size, round, Graph::Rank::any);
    }
    for (auto& [arrow, placed] : contents_[box].legs) {
      const Leg& leg = placed.leg;
      const auto end_at = [&, arrow = arrow](BoxId child, Graph::Rank border) -> Graph::End {
        if (child == no_box) return {add_node({2, 2}, false, border)};
        return {node_of[child], port_of(child, arrow)};
      };
      const Graph::End upper = end_at(leg.upper, Graph::Rank::top);
      const Graph::End lower = end_at(leg.lower, Graph::Rank::bottom);
      const std::vector<Line>& label = diagram_.arrows[arrow].label;
      placed.first_edge = graph.edges.size();
      const Point plate = size_of(label) + Point{8, 4};
      if (leg.upper == leg.lower) {
        // A loop goes down to one side of its label, and comes back from the other.
        const int half = std::max(static_cast<int>(plate.x + 1) / 2, 16);
        const std::size_t turn = add_node({2.0 * half, plate.y}, false, Graph::Rank::any);
        for (const int port : {half - 11, half + 11}) graph.edges.push_back({upper, {turn, port}});
      } else if (leg.labelled && !label.empty()) {
        const Graph::End middle{add_node(plate, false, Graph::Rank::any)};
        graph.edges.push_back({upper, middle});
        graph.edges.push_back({middle, lower});
      } else {
        const bool between_states = leg.upper != no_box && leg.lower != no_box &&
                                    diagram_.boxes[leg.upper].shape != Shape::initial;
        graph.edges.push_back({upper, lower, between_states ? 2 : 1});
      }
      placed.end_edge = graph.edges.size();
    }
    return graph;
  }

  void enclose(BoxId box, Graph graph) {
    const Box& info = diagram_.boxes[box];
    const Point text = info.title.empty() && info.details.empty() ? Point{} : text_size(info);
    const auto gap = [&](Graph::Rank border) {
      const auto on_border = [&](const Graph::Node& node) { return node.rank == border; };
      return std::any_of(graph.nodes.begin(), graph.nodes.end(), on_border) ? 0 : margin;
    };
    Contents& contents = contents_[box];
    const double width = std::max(std::ceil(graph.size.x / 2) * 2 + 2 * margin, text.x);
    contents.origin = {(width - graph.size.x) / 2, text.y + gap(Graph::Rank::top)};
    rect(box).size = {width,
                      std::ceil(contents.origin.y + graph.size.y + gap(Graph::Rank::bottom))};
    for (std::size_t index = 0; index < info.children.size(); ++index)
      rect(info.children[index]).corner = contents.origin + graph.nodes[index].rect.corner;

    for (auto& [arrow, placed] : contents.legs) {
      const bool top = placed.leg.upper == no_box;
      if (!top && placed.leg.lower != no_box) continue;
      const Point end = top ? graph.edges[placed.first_edge].curve.front()
                            : graph.edges[placed.end_edge - 1].curve.back();
      placed.port = 2 * static_cast<int>(std::lround((contents.origin.x + end.x) / 2));
    }
    contents.graph = std::move(graph);
    place_text(box);
  }

  /// Puts the text in the first gap between the arrows that come through the top.
  void place_text(BoxId box) {
    std::vector<int> ports;
    for (const auto& [arrow, placed] : contents_[box].legs)
      if (placed.leg.upper == no_box) ports.push_back(placed.port);
    std::sort(ports.begin(), ports.end());
    const double width = text_size(diagram_.boxes[box]).x;
    double& x = layout_.boxes[box].text_x;
    for (const int port : ports)
      if (port < x + width - padding.x / 2) x = port;
    rect(box).size.x = std::ceil(std::max(rect(box).size.x, x + width) / 2) * 2;
  }

  void put_on_page(BoxId box) {
    const BoxId parent = diagram_.boxes[box].parent;
    Rect& own = rect(box);
    own.corner = own.corner + rect(parent).corner;
    if (!layout_.boxes[parent].tiled) return;
    own.size.y = rect(parent).bottom() - own.corner.y;
    if (box == diagram_.boxes[parent].children.back())
      own.size.x = rect(parent).right() - own.corner.x;
  }

  void join_legs(std::size_t arrow) {
    Curve& curve = layout_.arrows[arrow].curve;
    for (const Leg& leg : routes_[arrow].legs) {
      const Contents& contents = contents_[leg.container];
      const PlacedLeg& placed = contents.legs.at(arrow);
      const Rect& frame = rect(leg.container);
      const Point origin = frame.corner + contents.origin;
      const double port = frame.corner.x + placed.port;
      if (leg.upper == no_box) line_to(curve, {port, frame.corner.y});
      for (std::size_t index = placed.first_edge; index < placed.end_edge; ++index) {
        const Graph::Edge& edge = contents.graph.edges[index];
        Curve piece = edge.curve;
        if (index > placed.first_edge && leg.upper == leg.lower) {
          std::reverse(piece.begin(), piece.end());
          const Point bulge{0, 12};
          curve.insert(curve.end(), {curve.back() + bulge, origin + piece.front() + bulge,
                                     origin + piece.front()});
        } else {
          line_to(curve, origin + piece.front());
        }
        for (std::size_t point = 1; point < piece.size(); ++point)
          curve.push_back(origin + piece[point]);
        if (index + 1 == placed.end_edge) continue;
        const Rect& label = contents.graph.nodes[edge.lower.node].rect;
        layout_.arrows[arrow].label = {origin + label.corner, label.size};
      }
      if (leg.lower == no_box) line_to(curve, {port, frame.bottom()});
    }
    if (routes_[arrow].upward) std::reverse(curve.begin(), curve.end());
  }

  const Diagram& diagram_;
  std::vector<Route> routes_;
  std::vector<Contents> contents_;  // by box
  Layout layout_;                   // a box is relative to its parent until `put_on_page`
};

}  // namespace

Result<Layout> lay_out(const Diagram& diagram) { return Arranger(diagram).run(); }

}  // namespace strata::draw
