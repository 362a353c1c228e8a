#include "analysis/search/reachability.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "planner/legality.hpp"

namespace strata::detail::analysis::inline search {
namespace {

constexpr std::size_t first_try = 128;  // microsteps

class ReachabilitySearch final : Explorer::Listener {
 public:
  ReachabilitySearch(SearchContext& context, const Slice& slice, HistoryPool& history)
      : context_(context),
        slice_(slice),
        stepper_(context, slice, Mode::reachability, history, [this] { check_invariants(); }),
        explorer_(context, slice, stepper_, *this),
        rested_(slice.states.size()) {}

  Reachability run() && {
    const bool complete = visit_all() && !stepper_.effects().lost_event();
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
  bool visit_all() {
    calls_.push_back({stepper_.unstarted()});
    while (!calls_.empty() || !stepped_.empty()) {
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
    std::erase_if(events, [&](Index event) { return !sendable[event]; });
    for (const Index event : slice_.unpredictable_events)
      if (!sendable[event]) events.push_back(event);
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
    if (!known_.insert(world.hash()).second) return;
    STRATA_ASSERT(is_legal(slice_.shape, world.configuration));
    context_.budget.spend(2 * SearchBudget::step + world.configuration.size());
    for (const Index state : std::span(world.configuration).first(slice_.shape.lane_count))
      if (state != no_index) rested_[state] = true;
    calls_.push_back({world});
  }

  SearchContext& context_;
  const Slice& slice_;
  Stepper stepper_;
  Explorer explorer_;
  std::unordered_set<Hash> known_;
  std::vector<Call> calls_;
  std::deque<World> stepped_;  // resting places whose events are still to be sent
  World scratch_;
  std::vector<bool> rested_;
  Suspects suspects_;
};

}  // namespace

Reachability find_reachable(SearchContext& context, const Slice& slice, bool pools_history) {
  HistoryPool history = pools_history ? HistoryPool(slice.shape) : HistoryPool();
  for (;;) {
    const std::size_t records = history.size();
    Reachability result = ReachabilitySearch(context, slice, history).run();
    if (!result.complete || history.size() == records) return result;
  }
}

}  // namespace strata::detail::analysis::inline search
