#include "analysis/search/reachability.hpp"

#include <algorithm>
#include <unordered_map>

#include "analysis/stepping/waits.hpp"
#include "base/assert.hpp"
#include "planner/legality.hpp"

namespace strata::detail::analysis::inline search {
namespace {

constexpr std::size_t first_try = 128;   // microsteps
constexpr std::size_t most_tries = 256;  // worlds with the same states waiting

class ReachabilitySearch final : Explorer::Listener {
 public:
  ReachabilitySearch(SearchContext& context, const Slice& slice, Viewpoint viewpoint,
                     HistoryPool& history, const Waits& waits)
      : context_(context),
        slice_(slice),
        viewpoint_(viewpoint),
        history_(history),
        waits_(waits),
        stepper_(context, slice, viewpoint, history, [this] { check_invariants(); }),
        explorer_(context, slice, stepper_, *this),
        rested_(slice.states.size()) {}

  Reachability run() && {
    const bool complete =
        visit_all(stepper_.unstarted()) && !stepper_.effects().lost_event() && find_deadlocks();
    return {complete, stepper_.coverage(), std::move(rested_), std::move(suspects_)};
  }

 private:
  /// A call of the game's: the start, an event that is arriving, or else a step.
  struct Call {
    World world;
    std::size_t most_microsteps = first_try;
  };

  // Steps from the newest worlds at rest go first, because each one that is explored saves
  // following whatever else leads there. So a call with many paths is put off until after them.
  bool visit_all(World first) {
    calls_.push_back({std::move(first)});
    while ((!calls_.empty() || !stepped_.empty()) && !has_broken_ring()) {
      if (context_.budget.exhausted()) return false;
      if (calls_.empty()) {
        send_events(stepped_.front());
        stepped_.pop_front();
        continue;
      }
      Call call = std::move(calls_.back());
      calls_.pop_back();
      if (!explore(call.world, call.most_microsteps) || call.world.starting ||
          call.world.arriving != no_index)
        continue;
      explorer_.cover(call.world);
      stepped_.push_back(std::move(call.world));
    }
    return true;
  }

  // Searches on from each world in which some states wait for each other, to see if they ever stop.
  bool find_deadlocks() {
    for (const auto& [world, ring] : rings_) {
      if (suspects_.deadlocks.contains(ring[0])) continue;
      ReachabilitySearch onward(context_, slice_, viewpoint_, history_, waits_);
      onward.ring_ = ring;
      if (!onward.visit_all(world)) return false;
      if (onward.has_broken_ring()) continue;
      Deadlock& deadlock = suspects_.deadlocks[onward.ring_[0]] = {onward.ring_};
      for (const Index state : std::span(world.configuration).first(slice_.shape.lane_count))
        if (state != no_index && slice_.states[state] != no_index)
          deadlock.active.push_back(slice_.states[state]);
    }
    return true;
  }

  bool has_broken_ring() {
    if (ring_.empty()) return false;
    std::vector<Index> staying = ring_;
    std::erase_if(staying,
                  [&](Index state) { return stepper_.coverage().left[slice_.find(state)]; });
    if (staying.size() < ring_.size()) staying = waits_.ring_among(std::move(staying));
    if (staying.empty()) return true;
    ring_ = std::move(staying);
    return false;
  }

  bool explore(const World& world, std::size_t most_microsteps) {
    const auto older = static_cast<std::ptrdiff_t>(calls_.size());
    if (explorer_.explore(world, most_microsteps)) return true;
    calls_.insert(calls_.begin() + older, {world, most_microsteps * 4});
    return false;
  }

  // An event that no active state names does what its longest prefix does, or what a step does.
  void send_events(World& world) {
    if (stepper_.has_finished(world)) return;
    const std::vector<bool>& sendable = context_.usage.sendable;
    std::vector<Index> events = stepper_.descriptors(world);
    std::erase_if(events, [&](Index event) {
      return !stepper_.can_arrive(world, event) || (!ring_.empty() && waits_.is_own(event));
    });
    // Time cannot pass an alarm that is due, whether or not a guard reads it just then.
    for (const Index alarm : world.zone.alarms()) {
      if (!world.zone.can_be_due(alarm)) continue;
      World later = world;
      later.zone.make_due(alarm);
      explore(later, first_try);
    }
    for (const Index event : slice_.unpredictable_events)
      if (!sendable[event] || !ring_.empty()) events.push_back(event);
    for (const Index event : events) {
      world.arriving = event;
      explore(world, first_try);
    }
  }

  void check_invariants() {
    for (Index invariant = 0; invariant < context_.chart.invariants.size(); ++invariant)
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
    Zone zone = std::exchange(world.zone, {});
    std::vector<Zone>& zones = known_[world.hash()];
    world.zone = std::move(zone);
    context_.budget.spend(zones.size());
    if (std::any_of(zones.begin(), zones.end(),
                    [&](const Zone& known) { return known.includes(world.zone); }))
      return;
    zones.push_back(world.zone);
    if (ring_.empty() && zones.size() == 1) note_ring(world);
    STRATA_ASSERT(is_legal(slice_.shape, world.configuration));
    context_.budget.spend(2 * SearchBudget::step + world.configuration.size());
    for (const Index state : std::span(world.configuration).first(slice_.shape.lane_count))
      if (state != no_index) rested_[state] = true;
    calls_.push_back({world});
  }

  void note_ring(World& world) {
    Choices none;
    stepper_.effects().attach(world, none);
    std::vector<Index> ring = waits_.ring_in(world, stepper_.effects());
    if (!ring.empty() && ++tries_[ring] <= most_tries) rings_.emplace_back(world, std::move(ring));
  }

  SearchContext& context_;
  const Slice& slice_;
  Viewpoint viewpoint_;
  HistoryPool& history_;
  const Waits& waits_;
  Stepper stepper_;
  Explorer explorer_;
  std::unordered_map<Hash, std::vector<Zone>> known_;  // worlds at rest, and their zones
  std::vector<Call> calls_;
  std::deque<World> stepped_;  // resting places whose events are still to be sent
  World scratch_;
  std::vector<bool> rested_;
  Suspects suspects_;
  std::vector<std::pair<World, std::vector<Index>>> rings_;
  std::map<std::vector<Index>, std::size_t> tries_;
  std::vector<Index> ring_;  // in a search that goes on from one of those
};

}  // namespace

Reachability find_reachable(SearchContext& context, const Slice& slice, Viewpoint viewpoint,
                            bool pools_history) {
  const Waits waits(context, slice);
  HistoryPool history = pools_history ? HistoryPool(slice.shape) : HistoryPool();
  for (;;) {
    const std::size_t records = history.size();
    Reachability result = ReachabilitySearch(context, slice, viewpoint, history, waits).run();
    if (!result.complete || history.size() == records) return result;
  }
}

}  // namespace strata::detail::analysis::inline search
