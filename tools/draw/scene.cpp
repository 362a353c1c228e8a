#include "draw/scene.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

namespace strata::draw {
namespace {

constexpr std::string_view ink = "#4a566b";
constexpr std::string_view border = "#8793a8";
constexpr std::string_view faint = "#c5cddb";
constexpr std::string_view leaf_fill = "#fff8e1";
constexpr std::string_view leaf_border = "#b99a45";
constexpr std::array<std::string_view, 2> container_fills{"#f6f8fc", "#e9eff9"};

Curve rounded(const Rect& rect, double radius) {
  const std::array<Point, 4> corners{{{rect.right(), rect.corner.y},
                                      {rect.right(), rect.bottom()},
                                      {rect.corner.x, rect.bottom()},
                                      rect.corner}};
  Curve curve{rect.corner + Point{radius, 0}};
  Point along{radius, 0};
  for (const Point corner : corners) {
    const Point turned{-along.y, along.x};
    constexpr double control = 0.448;  // makes a quarter circle
    line_to(curve, corner - along);
    curve.insert(curve.end(),
                 {corner - along * control, corner + turned * control, corner + turned});
    along = turned;
  }
  return curve;
}

Curve circle(Point centre, double radius) {
  return rounded(Rect::around(centre, {2 * radius, 2 * radius}), radius);
}

Curve polyline(std::initializer_list<Point> points) {
  Curve curve;
  for (const Point point : points) line_to(curve, point);
  return curve;
}

/// The head for the end of `curve`, which is shortened so as not to blunt it.
Curve cut_arrowhead(Curve& curve) {
  const Point tip = curve.back();
  const auto distance = [&](Point point) { return std::hypot(tip.x - point.x, tip.y - point.y); };
  const auto behind = std::find_if(curve.rbegin(), curve.rend() - 1,
                                   [&](Point point) { return distance(point) > 6; });
  const Point back = (*behind - tip) * (1 / std::max(distance(*behind), 1.0));
  const Point side = Point{-back.y, back.x} * 3.8;
  std::fill(curve.rbegin(), behind, tip + back * 6);
  return polyline({tip, tip + back * 9 + side, tip + back * 7, tip + back * 9 - side, tip});
}

class Painter {
 public:
  Painter(const Chart& chart, const Diagram& diagram, const Layout& layout)
      : chart_(chart), diagram_(diagram), layout_(layout), fills_(diagram.boxes.size()) {}

  Scene paint() {
    Scene scene{layout_.boxes[0].rect.size};
    fills_[0] = paper_colour;
    write_box(scene.groups.emplace_back(Group{"chart-name", "chart"}), 0);
    for (BoxId box = 1; box < diagram_.boxes.size(); ++box)
      if (diagram_.boxes[box].state != no_index) scene.groups.push_back(paint_state(box));
    for (std::size_t arrow = 0; arrow < diagram_.arrows.size(); ++arrow) paint_arrow(arrow);
    for (auto& [index, group] : transitions_) {
      group.id = "transition-" + std::to_string(index);
      group.css_classes = "transition";
      group.tooltip = describe(chart_.transition_info(index));
      scene.groups.push_back(std::move(group));
    }
    return scene;
  }

 private:
  Group paint_state(BoxId id) {
    const Box& box = diagram_.boxes[id];
    const Rect& rect = layout_.boxes[id].rect;
    const StateInfo& state = chart_.state_info(box.state);
    Group group{"state-" + std::to_string(box.state), "state ", state.name};
    if (box.shape == Shape::history) {
      group.css_classes += "history";
      group.figures.push_back({"box", rounded(rect, rect.size.x / 2), paper_colour, ink});
      group.texts.push_back({box.title.front(), rect.centre(), true});
      return group;
    }
    for (const std::string& summary : state.summaries) group.tooltip += " · " + summary;
    if (layout_.boxes[box.parent].tiled) {
      group.css_classes += "region";
      fills_[id] = fills_[box.parent];
      const Rect inner = Rect::around(rect.centre(), rect.size - Point{6, 6});
      group.figures.push_back({"box", rounded(inner, 7), fills_[id]});
      if (id != diagram_.boxes[box.parent].children.front())
        group.figures.push_back(
            {"rule", polyline({rect.corner, {rect.corner.x, rect.bottom()}}), "", ink, true});
    } else {
      paint_frame(group, id);
    }
    write_box(group, id);
    return group;
  }

  void paint_frame(Group& group, BoxId id) {
    const Box& box = diagram_.boxes[id];
    const Rect& rect = layout_.boxes[id].rect;
    const bool leaf = box.children.empty();
    group.css_classes += box.shape == Shape::final ? "final" : leaf ? "leaf" : "compound";
    if (box.outside) group.css_classes += " outside";
    fills_[id] = container_fills[fills_[box.parent] == container_fills[0] ? 1 : 0];
    if (leaf) fills_[id] = box.outside ? paper_colour : leaf_fill;
    std::string_view stroke = leaf ? leaf_border : border;
    if (diagram_.is_region(id)) stroke = ink;
    if (box.outside) stroke = faint;
    group.figures.push_back({"box", rounded(rect, 9), fills_[id], stroke, diagram_.is_region(id)});
    if (box.shape != Shape::final) return;
    const Point centre = rect.corner + Point{padding.x + 6, padding.y + 8.5};
    group.figures.push_back({"rule", circle(centre, 8), "", ink});
    group.figures.push_back({"head", circle(centre, 4.8), ink});
  }

  /// The title, and below it the details.
  void write_box(Group& group, BoxId id) {
    const Box& box = diagram_.boxes[id];
    const PlacedBox& placed = layout_.boxes[id];
    const Rect& rect = placed.rect;
    const bool region = id == 0 || layout_.boxes[box.parent].tiled;
    const auto rule = [&](double y) {
      group.figures.push_back(
          {"rule", polyline({{rect.corner.x, y}, {rect.right(), y}}), "", faint});
    };
    Point pen = rect.corner + padding + Point{placed.text_x, 0};
    const bool centred = box.shape == Shape::leaf && !region;
    const double title_x =
        centred ? rect.centre().x : pen.x + (box.shape == Shape::final ? ring_room : 0);
    for (const Line& line : box.title) {
      group.texts.push_back({line, {title_x, pen.y + height_of(line) / 2}, centred});
      pen.y += height_of(line);
    }
    if (!box.details.empty()) {
      if (box.children.empty() && !region) rule(pen.y + padding.y / 2 + 1);
      pen.y += padding.y;
    }
    for (const Line& line : box.details) {
      Group& owner = line.transition == no_index ? group : transitions_[line.transition];
      owner.texts.push_back({line, {pen.x + line.indent, pen.y + height_of(line) / 2}});
      pen.y += height_of(line);
    }
    if (placed.tiled || (!box.children.empty() && !region)) rule(pen.y + padding.y);
  }

  void paint_arrow(std::size_t index) {
    const Arrow& arrow = diagram_.arrows[index];
    const PlacedArrow& placed = layout_.arrows[index];
    Group& group = transitions_[arrow.transition];
    Curve curve = placed.curve;
    if (diagram_.child_toward(arrow.from, arrow.to) != no_box && !arrow.internal) {
      // It leaves its source before it comes back in.
      const Point entry = curve.front();
      const double out = entry.y > layout_.boxes[arrow.from].rect.centre().y ? 13 : -13;
      curve.insert(curve.begin(),
                   {entry + Point{12, 0}, entry + Point{12, out}, entry + Point{0, out}});
    }
    Curve head = cut_arrowhead(curve);
    group.figures.push_back({"line", std::move(curve), "", ink});
    group.figures.push_back({"head", std::move(head), ink});
    for (const auto& [end, shape] :
         {std::pair{arrow.from, Shape::initial}, {arrow.to, Shape::fork}}) {
      const Rect& rect = layout_.boxes[end].rect;
      if (diagram_.boxes[end].shape == shape)
        group.figures.push_back({"head", rounded(rect, rect.size.y / 2), ink});
    }
    if (arrow.label.empty()) return;
    group.figures.push_back({"plate", rounded(placed.label, 4), paper_colour, faint});
    Point pen{placed.label.centre().x, placed.label.corner.y + 2};
    for (const Line& line : arrow.label) {
      group.texts.push_back({line, pen + Point{0, height_of(line) / 2}, true});
      pen.y += height_of(line);
    }
  }

  const Chart& chart_;
  const Diagram& diagram_;
  const Layout& layout_;
  std::vector<std::string_view> fills_;  // by box
  std::map<Index, Group> transitions_;
};

}  // namespace

Scene make_scene(const Chart& chart, const Diagram& diagram, const Layout& layout) {
  return Painter(chart, diagram, layout).paint();
}

}  // namespace strata::draw
