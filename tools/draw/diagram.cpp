#include "draw/diagram.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

namespace strata::draw {
namespace {

constexpr std::size_t label_columns = 26;

/// A box around other states is wide anyway.
std::size_t columns_of(Shape shape) { return shape <= Shape::final ? 38 : 72; }

void add_wrapped(std::vector<Line>& lines, const Line& line, std::size_t columns) {
  double indent = 0;
  for (std::string& text : wrap(line.text, columns))
    lines.push_back({line.role, std::move(text), line.transition, std::exchange(indent, 10)});
}

void add_detail(Box& box, const Line& line) {
  add_wrapped(box.details, line, columns_of(box.shape));
}

std::vector<Line> parts_of(const TransitionInfo& transition) {
  std::vector<Line> parts;
  if (!transition.event.empty()) parts.push_back({Role::event, transition.event});
  if (!transition.after.empty()) parts.push_back({Role::event, transition.timing()});
  if (!transition.cond.empty()) parts.push_back({Role::guard, '[' + transition.cond + ']'});
  if (!transition.cooldown.empty())
    parts.push_back({Role::guard, "{cooldown " + transition.cooldown + '}'});
  if (!transition.weight.empty())
    parts.push_back({Role::guard, "{weight " + transition.weight + '}'});
  if (transition.consume) parts.push_back({Role::guard, "{consume}"});
  if (!transition.summary.empty()) parts.push_back({Role::action, "/ " + transition.summary});
  return parts;
}

Shape shape_of(const StateInfo& state, bool folded) {
  if (state.is_history()) return Shape::history;
  if (state.kind == StateKind::final) return Shape::final;
  if (state.kind == StateKind::atomic || folded) return Shape::leaf;
  return state.kind == StateKind::parallel ? Shape::parallel : Shape::compound;
}

class Builder {
 public:
  Builder(const Chart& chart, const Options& options)
      : chart_(chart), options_(options), box_of_(chart.state_count(), no_box) {}

  Diagram build() {
    Box& page = diagram_.boxes.emplace_back();
    add_wrapped(page.title, {Role::name, std::string(chart_.name())}, columns_of(page.shape));
    if (options_.root == 0) {
      box_of_[0] = 0;
      add_children(0, std::max(options_.depth, Index{1}));
    } else {
      add_state(options_.root, 0, options_.depth);
    }
    for (Index transition = 0; transition < chart_.transition_count(); ++transition)
      add_transition(transition);
    return std::move(diagram_);
  }

 private:
  BoxId add_box(Shape shape, BoxId parent) {
    const BoxId box = diagram_.boxes.size();
    diagram_.boxes.push_back({shape, no_index, parent, diagram_.boxes[parent].depth + 1});
    diagram_.boxes[parent].children.push_back(box);
    return box;
  }

  Box& add_state_box(Index state, Shape shape, BoxId parent) {
    const StateInfo& info = chart_.state_info(state);
    box_of_[state] = add_box(shape, parent);
    Box& box = diagram_.boxes.back();
    box.state = state;
    if (shape == Shape::history)
      box.title.push_back({Role::name, info.kind == StateKind::deep_history ? "H*" : "H"});
    else
      add_wrapped(box.title, {Role::name, info.name}, columns_of(shape));
    return box;
  }

  void add_state(Index state, BoxId parent, Index depth) {
    const StateInfo& info = chart_.state_info(state);
    const Index descendants = info.end - state - 1;
    const bool folded = depth == 0 || descendants == 0;
    Box& box = add_state_box(state, shape_of(info, folded), parent);
    if (!info.behaviour.empty()) add_detail(box, {Role::detail, "do / " + info.behaviour});
    for (const std::string& summary : info.summaries) add_detail(box, {Role::detail, summary});
    if (!folded) {
      add_children(state, depth);
    } else if (descendants > 0) {
      box.details.push_back({Role::detail, "… " + std::to_string(descendants) + " inside"});
      std::fill_n(box_of_.begin() + state + 1, descendants, box_of_[state]);
    }
  }

  void add_children(Index parent, Index depth) {
    const Index end = chart_.state_info(parent).end;
    for (Index child = parent + 1; child < end; child = chart_.state_info(child).end)
      add_state(child, box_of_[parent], depth - 1);
  }

  bool inside(Index state) const {
    return state >= options_.root && state < chart_.state_info(options_.root).end;
  }

  bool hidden(Index state) const {
    return state != 0 && inside(state) && diagram_.boxes[box_of_[state]].state != state;
  }

  /// Where arrows to and from `state` end.
  BoxId box_for(Index state) {
    if (box_of_[state] == no_box) add_state_box(state, Shape::leaf, 0).outside = true;
    return box_of_[state];
  }

  void add_transition(Index index) {
    const TransitionInfo& info = chart_.transition_info(index);
    const bool from_initial = info.is_default && !chart_.state_info(info.source).is_history();
    if (!inside(info.source) && from_initial) return;
    if (info.targets.empty()) return add_targetless(index);

    std::set<BoxId> targets;
    bool folded = hidden(info.source);
    for (const Index target : info.targets) {
      if (!inside(info.source) && !inside(target)) continue;
      const bool unseen = hidden(info.source) || hidden(target);
      if (unseen && box_of_[target] == box_of_[info.source]) continue;
      folded = folded || unseen;
      targets.insert(box_for(target));
    }
    if (targets.empty()) return;
    const BoxId source = box_for(info.source);
    if (folded && !folded_arrows_.emplace(source, targets, describe(info)).second) return;

    Arrow arrow{index, from_initial ? add_box(Shape::initial, source) : source, 0, info.internal};
    for (const Line& part : parts_of(info)) add_wrapped(arrow.label, part, label_columns);
    if (targets.size() > 1) {
      arrow.to = add_box(Shape::fork, fork_parent(arrow.from, *targets.begin()));
      diagram_.arrows.push_back(arrow);
      arrow = {index, arrow.to};
    }
    for (const BoxId target : targets) {
      arrow.to = target;
      diagram_.arrows.push_back(arrow);
    }
  }

  BoxId fork_parent(BoxId source, BoxId target) const {
    return diagram_.child_toward(source, target) != no_box ? source : diagram_.boxes[source].parent;
  }

  void add_targetless(Index index) {
    const TransitionInfo& info = chart_.transition_info(index);
    if (!inside(info.source) || hidden(info.source) || info.is_default) return;
    const std::string text = describe(info) + (info.summary.empty() ? " /" : "");
    add_detail(diagram_.boxes[box_of_[info.source]], {Role::action, text, index});
  }

  const Chart& chart_;
  const Options& options_;
  Diagram diagram_;
  std::vector<BoxId> box_of_;  // by state
  /// Folding makes different transitions look the same; one of them is enough.
  std::set<std::tuple<BoxId, std::set<BoxId>, std::string>> folded_arrows_;
};

}  // namespace

BoxId Diagram::child_toward(BoxId ancestor, BoxId box) const {
  while (box != no_box && boxes[box].parent != ancestor) box = boxes[box].parent;
  return box;
}

bool Diagram::is_region(BoxId box) const {
  return box != 0 && boxes[box].shape <= Shape::parallel &&
         boxes[boxes[box].parent].shape == Shape::parallel;
}

BoxId Diagram::enclosing_end(const Arrow& arrow) const {
  const auto [outer, inner] = std::minmax(arrow.from, arrow.to);
  const bool encloses =
      outer == inner ? !boxes[outer].children.empty() : child_toward(outer, inner) != no_box;
  return encloses ? outer : no_box;
}

std::vector<bool> Diagram::find_stand_ins() const {
  std::vector<bool> needed(boxes.size());
  for (const Arrow& arrow : arrows)
    if (const BoxId end = enclosing_end(arrow); end != no_box) needed[end] = true;
  return needed;
}

Diagram make_diagram(const Chart& chart, const Options& options) {
  return Builder(chart, options).build();
}

std::string describe(const TransitionInfo& transition) { return joined(parts_of(transition), " "); }

}  // namespace strata::draw
