#include "draw/route.hpp"

#include <algorithm>
#include <utility>

namespace strata::draw {
namespace {

/// The leg in the innermost box that holds the whole arrow, with the source's side as `upper`.
Leg main_leg(const Diagram& diagram, const Arrow& arrow) {
  if (const BoxId child = diagram.child_toward(arrow.from, arrow.to); child != no_box)
    return {arrow.from, no_box, child, true};
  if (const BoxId child = diagram.child_toward(arrow.to, arrow.from); child != no_box)
    return {arrow.to, child, no_box, true};
  BoxId from = arrow.from;
  BoxId to = arrow.to;
  while (diagram.boxes[from].parent != diagram.boxes[to].parent) {
    BoxId& deeper = diagram.boxes[from].depth > diagram.boxes[to].depth ? from : to;
    deeper = diagram.boxes[deeper].parent;
  }
  return {diagram.boxes[from].parent, from, to, true};
}

/// Numbers siblings breadth first from their initial dot, so that a chart reads from the top down.
std::vector<std::size_t> reading_order(const Diagram& diagram, const std::vector<Leg>& legs) {
  std::vector<std::vector<BoxId>> next(diagram.boxes.size());
  for (const Leg& leg : legs)
    if (leg.upper != no_box && leg.lower != no_box) next[leg.upper].push_back(leg.lower);

  std::vector<std::size_t> order(diagram.boxes.size(), no_box);
  std::vector<BoxId> queue;
  const auto enqueue = [&](BoxId box) {
    if (order[box] != no_box) return;
    order[box] = queue.size();
    queue.push_back(box);
  };
  for (const Leg& leg : legs)
    if (leg.upper != no_box && diagram.boxes[leg.upper].outside) enqueue(leg.upper);
  std::size_t visited = 0;
  for (const bool initials : {true, false}) {
    for (BoxId start = 0; start < diagram.boxes.size(); ++start) {
      if ((diagram.boxes[start].shape == Shape::initial) == initials) enqueue(start);
      while (visited < queue.size())
        for (const BoxId box : next[queue[visited++]]) enqueue(box);
    }
  }
  return order;
}

/// The regions that will probably be made as tall as a larger one beside them.
std::vector<bool> find_stretched(const Diagram& diagram) {
  const std::vector<Box>& boxes = diagram.boxes;
  std::vector<std::size_t> size(boxes.size(), 1);
  std::vector<std::size_t> largest_child(boxes.size());
  for (BoxId box = boxes.size() - 1; box > 0; --box) {
    size[boxes[box].parent] += size[box];
    largest_child[boxes[box].parent] = std::max(largest_child[boxes[box].parent], size[box]);
  }
  std::vector<bool> stretched(boxes.size());
  for (BoxId box = 1; box < boxes.size(); ++box)
    stretched[box] = diagram.is_region(box) && size[box] < largest_child[boxes[box].parent];
  return stretched;
}

}  // namespace

std::vector<Route> plan_routes(const Diagram& diagram) {
  std::vector<Leg> main_legs;
  main_legs.reserve(diagram.arrows.size());
  for (const Arrow& arrow : diagram.arrows) main_legs.push_back(main_leg(diagram, arrow));
  const std::vector<std::size_t> order = reading_order(diagram, main_legs);

  const std::vector<bool> stretched = find_stretched(diagram);

  std::vector<Route> routes;
  for (Leg main : main_legs) {
    const Arrow& arrow = diagram.arrows[routes.size()];
    Route& route = routes.emplace_back(Route{arrow.from, arrow.to});
    if (main.upper == no_box)  // the bottom has no title to pass, so start there if it is near
      route.upward = !stretched[main.container];
    else
      route.upward = main.lower != no_box && order[main.upper] > order[main.lower];
    if (route.upward) {
      std::swap(route.upper, route.lower);
      std::swap(main.upper, main.lower);
    }
    for (BoxId box = route.upper; main.upper != no_box && box != main.upper;
         box = diagram.boxes[box].parent)
      route.legs.push_back({diagram.boxes[box].parent, box, no_box});
    route.legs.push_back(main);
    for (BoxId box = main.lower; box != no_box && box != route.lower; box = route.legs.back().lower)
      route.legs.push_back({box, no_box, diagram.child_toward(box, route.lower)});
  }
  return routes;
}

}  // namespace strata::draw
