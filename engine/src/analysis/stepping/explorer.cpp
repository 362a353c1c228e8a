#include "analysis/stepping/explorer.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace strata::detail::analysis::inline stepping {
namespace {

/// How often a transition fires in one step before the search stops following what changes.
constexpr Index firings_before_widening = 8;

}  // namespace

bool Explorer::explore(const World& from, std::size_t most_microsteps) {
  STRATA_ASSERT(depth_ == 0);
  if (frames_.empty()) frames_.emplace_back();
  frames_[0].world = from;
  frames_[0].exhausted = false;
  for (depth_ = 1; depth_ > 0;) {
    if (frames_[depth_ - 1].exhausted) {
      pop();
    } else if (most_microsteps-- > 0 && !context_.budget.exhausted()) {
      follow();
    } else {
      abandon();
      return false;
    }
  }
  return true;
}

void Explorer::abandon() {
  while (depth_ > 0) {
    Frame& frame = frames_[depth_ - 1];
    frame.choices = {};
    pop();
    if (depth_ > 0) seen_.erase(frame.hash);
  }
}

void Explorer::follow() {
  if (frames_.size() == depth_) frames_.emplace_back();
  Frame& from = frames_[depth_ - 1];
  Frame& next = frames_[depth_];
  next.world = from.world;
  const bool moved = stepper_.advance(next.world, from.choices);
  next.chosen = from.choices.any() || next.world.facts != no_facts;
  from.exhausted = !from.choices.advance();
  if (!moved) return listener_.on_rest(next.world);

  next.taken.assign(stepper_.taken().begin(), stepper_.taken().end());
  if (repeats(next)) stepper_.effects().widen(next.world, from.world);
  if (next.world.flooded && !from.world.flooded) {
    std::size_t last_time = depth_ - 1;
    const auto shares_transition = [&](const std::vector<Index>& taken) {
      return std::find_first_of(taken.begin(), taken.end(), next.taken.begin(), next.taken.end()) !=
             taken.end();
    };
    while (!shares_transition(frames_[last_time].taken)) --last_time;
    next.chosen = true;
    report_loop(last_time + 1);
  }
  if (is_covered(next.world)) return;

  next.hash = next.world.hash();
  const auto [entry, is_new] = seen_.try_emplace(next.hash, depth_);
  if (!is_new) {
    if (entry->second != 0) report_loop(entry->second + 1);
    return;
  }
  for (const Index transition : next.taken) ++firings_[transition];
  next.exhausted = false;
  ++depth_;
}

bool Explorer::repeats(const Frame& frame) const {
  return std::any_of(frame.taken.begin(), frame.taken.end(), [&](Index transition) {
    return firings_[transition] >= firings_before_widening;
  });
}

bool Explorer::is_covered(const World& world) {
  if (!world.internal_queue.empty() || !world.external_queue.empty() || world.current != no_index)
    return false;
  const auto is_buffer = [](const Clock& clock) { return clock.kind == Clock::Kind::buffer; };
  if (world.moved && std::any_of(world.clocks.begin(), world.clocks.end(), is_buffer)) return false;
  scratch_ = world;
  stepper_.effects().settle(scratch_);
  return stepped_.contains(scratch_.hash());
}

// One round of the loop is the frames from `first` to the one being worked out.
void Explorer::report_loop(std::size_t first) {
  STRATA_ASSERT(first > 0 && first <= depth_);
  Loop loop{.certain = true};
  for (std::size_t depth = first; depth <= depth_; ++depth) {
    loop.certain &= !frames_[depth].chosen;
    for (const Index transition : frames_[depth].taken)
      loop.transitions.push_back(slice_.transitions[transition]);
  }
  context_.budget.spend(loop.transitions.size());
  // A stub may repeat itself at will, which says nothing about the regions that it stands for.
  std::vector<Index>& turn = loop.transitions;
  if (turn.empty() || std::find(turn.begin(), turn.end(), no_index) != turn.end()) return;

  const auto precedes = [&](Index one, Index other) {
    const Place& left = context_.chart.transitions[one].place;
    const Place& right = context_.chart.transitions[other].place;
    return pack(left.source, left.offset) < pack(right.source, right.offset);
  };
  std::rotate(turn.begin(), std::min_element(turn.begin(), turn.end(), precedes), turn.end());
  listener_.on_loop(frames_[depth_].world, loop);
}

void Explorer::pop() {
  if (--depth_ == 0) return;
  const Frame& frame = frames_[depth_];
  seen_[frame.hash] = 0;
  for (const Index transition : frame.taken) --firings_[transition];
}

}  // namespace strata::detail::analysis::inline stepping
