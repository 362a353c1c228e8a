#include "analysis/survey.hpp"

#include <algorithm>

namespace strata::detail::analysis {
namespace {

class Surveyor final : Explorer::Listener {
 public:
  Surveyor(Study& study, const Slice& slice)
      : study_(study),
        slice_(slice),
        stepper_(study, slice, Mode::survey, [this] { check_invariants(); }),
        explorer_(study, slice, stepper_, *this),
        rested_(slice.states.size()) {}

  Survey run() && {
    const bool complete = visit_all() && !stepper_.effects().lost_event();
    return {complete, stepper_.coverage(), std::move(rested_), std::move(suspects_)};
  }

 private:
  // Steps go first, because each one that is explored saves following the events that lead there.
  bool visit_all() {
    bool going = explorer_.explore(stepper_.unstarted());
    while (going && !(unstepped_.empty() && unsent_.empty())) {
      if (unstepped_.empty()) {
        going = send_events(unsent_.front());
        unsent_.pop_front();
      } else {
        unsent_.push_back(std::move(unstepped_.back()));
        unstepped_.pop_back();
        going = explorer_.explore_step(unsent_.back());
      }
    }
    return going;
  }

  // An event that no active state names does what its longest prefix does, or what a step does.
  bool send_events(World& world) {
    if (stepper_.has_finished(world)) return true;
    const std::vector<bool>& sendable = study_.outline.sendable;
    std::vector<Index> events = stepper_.descriptors(world);
    std::erase_if(events, [&](Index event) { return !sendable[event]; });
    for (const Index event : slice_.erratic_events)
      if (!sendable[event]) events.push_back(event);
    return std::all_of(events.begin(), events.end(), [&](Index event) {
      world.arriving = event;
      return explorer_.explore(world);
    });
  }

  void check_invariants() {
    for (Index invariant = 0; invariant < study_.chart.invariants.size(); ++invariant)
      if (!suspects_.invariants.contains(invariant) && stepper_.violation(invariant) != no_index)
        suspects_.invariants.insert(invariant);
  }

  // The runtime interrupts a loop and stays usable, so what lies beyond one is not unreachable.
  void on_loop(const World& world, const Loop& loop) override {
    Loop& known = suspects_.loops.try_emplace(loop.transitions[0], loop).first->second;
    if (loop.certain) known = loop;
    scratch_ = world;
    scratch_.internal_queue.clear();
    on_rest(scratch_);
  }

  void on_rest(World& world) override {
    stepper_.effects().settle(world);
    if (!known_.insert(world.hash()).second) return;
    study_.budget.spend(2 * Budget::step + world.configuration.size());
    for (const Index state : std::span(world.configuration).first(slice_.shape.lane_count))
      if (state != no_index) rested_[state] = true;
    unstepped_.push_back(world);
  }

  Study& study_;
  const Slice& slice_;
  Stepper stepper_;
  Explorer explorer_;
  std::unordered_set<Hash> known_;
  std::vector<World> unstepped_;
  std::deque<World> unsent_;
  World scratch_;
  std::vector<bool> rested_;
  Suspects suspects_;
};

}  // namespace

Survey survey(Study& study, const Slice& slice) { return Surveyor(study, slice).run(); }

}  // namespace strata::detail::analysis
