#include "analysis/search/counterexamples.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "analysis/search/guide.hpp"
#include "analysis/stepping/waits.hpp"
#include "base/assert.hpp"

namespace strata::detail::analysis::inline search {
namespace {

constexpr std::size_t most_attempts = 64;
/// How long to look for a scenario with fewer lines than one that was found.
constexpr std::size_t ticks_to_shorten = 20'000 * SearchBudget::step;
/// How many lines a guided search will spend to come one move nearer.
constexpr std::size_t haste = 16;
constexpr std::int64_t millisecond = 1'000'000;
constexpr std::int64_t forever = std::numeric_limits<std::int64_t>::max();

class CounterexampleSearch final : Explorer::Listener {
 public:
  CounterexampleSearch(SearchContext& context, const Slice& slice, Replayer& replayer,
                       const Suspects& suspects, Counterexamples& counterexamples, bool is_guided)
      : context_(context),
        slice_(slice),
        is_guided_(is_guided),
        guide_(context, slice),
        waits_(context, slice),
        replayer_(replayer),
        suspects_(suspects),
        counterexamples_(counterexamples),
        stepper_(context, slice, {Mode::counterexample}, exact_history_,
                 [this] { check_invariants(); }),
        explorer_(context, slice, stepper_, *this) {}

  Suspects run() && {
    bool going = explorer_.explore(stepper_.unstarted());
    while (going && !frontier_.empty()) {
      from_ = frontier_.begin()->second;
      frontier_.erase(frontier_.begin());
      if (is_over()) break;
      going = expand();
    }

    Suspects open;
    for (const auto& [first, loop] : suspects_.loops)
      if (!has_loop(counterexamples_, loop) && !going) open.loops.emplace(first, loop);
    for (const Index invariant : suspects_.invariants)
      if (const Bug bug{Bug::invariant, invariant};
          !counterexamples_.contains(bug) && (!going || attempts_[bug] > 0))
        open.invariants.insert(invariant);
    for (const auto& [first, deadlock] : suspects_.deadlocks)
      if (!counterexamples_.contains({Bug::deadlock, first}) && !going)
        open.deadlocks.emplace(first, deadlock);
    return open;
  }

 private:
  /// A world at rest, and the move that led to it.
  struct RestPoint {
    World world;
    std::size_t previous = 0;
    Move move;
    std::size_t lines = 0;       // about how long a scenario it takes
    bool stopped_short = false;  // a move on the way stopped just short of a timer
  };

  bool is_over() {
    const auto settled = [&](Bug bug, bool covered) {
      const auto found = counterexamples_.find(bug);
      if (attempts_[bug] >= most_attempts) return true;
      if (found == counterexamples_.end()) return covered;
      return is_guided_ || points_[from_].lines >= found->second.scenario.size() ||
             context_.budget.left() + ticks_to_shorten < left_at_last_find_;
    };
    return std::all_of(suspects_.deadlocks.begin(), suspects_.deadlocks.end(),
                       [&](const auto& entry) {
                         return settled({Bug::deadlock, entry.first}, false);
                       }) &&
           std::all_of(suspects_.invariants.begin(), suspects_.invariants.end(),
                       [&](Index invariant) {
                         return settled({Bug::invariant, invariant}, false);
                       }) &&
           std::all_of(suspects_.loops.begin(), suspects_.loops.end(), [&](const auto& entry) {
             return settled({Bug::loop, entry.first}, has_loop(counterexamples_, entry.second));
           });
  }

  bool expand() {
    const RestPoint& point = points_[from_];
    if (stepper_.has_finished(point.world)) return true;
    stopped_short_ = point.stopped_short;
    move_ = {};
    if (!explorer_.explore(point.world)) return false;
    explorer_.cover(point.world);
    const std::int64_t wait = next_deadline(point.world);
    if (wait != forever && !step(point.world, wait)) return false;
    for (const Index event : events_worth_sending(point.world)) {
      World world = point.world;
      world.arriving = event;
      move_ = {.event = event};
      if (!explorer_.explore(world)) return false;
    }
    // Some bugs need a timer to start at the last moment, so that it ends after another.
    stopped_short_ = true;
    return point.stopped_short || wait == forever || wait <= millisecond ||
           step(point.world, wait - millisecond);
  }

  std::vector<Index> events_worth_sending(const World& world) const {
    const ChartData& chart = context_.chart;
    const std::vector<Index> descriptors = stepper_.descriptors(world);
    if (!chart.declares_events) {
      std::vector<Index> events = descriptors;
      std::erase_if(events, [&](Index event) { return !stepper_.can_arrive(world, event); });
      return events;
    }
    std::vector<Index> events;
    for (Index event = 1; event < chart.events.size(); ++event) {
      const EventEntry& info = chart.events[event];
      bool wanted = info.buffer > Duration();
      for (Index name = event; name != no_index; name = chart.events[name].prefix)
        wanted |= std::binary_search(descriptors.begin(), descriptors.end(), name);
      if (wanted && info.kind == Ownership::open &&
          (info.declared ||
           (context_.usage.finishers.contains(event) && stepper_.can_arrive(world, event))))
        events.push_back(event);
    }
    context_.budget.spend(chart.events.size());
    return events;
  }

  std::int64_t next_deadline(const World& world) const {
    std::int64_t wait = forever;
    for (const Clock& clock : world.clocks) {
      if (clock.kind != Clock::Kind::elapsed) {
        if (clock.time != Arm::endless.nanoseconds()) wait = std::min(wait, clock.time);
        continue;
      }
      const std::vector<Duration>& marks = context_.usage.elapsed_marks.at(clock.index);
      const auto next =
          std::upper_bound(marks.begin(), marks.end(), Duration::from_nanoseconds(clock.time));
      if (next != marks.end()) wait = std::min(wait, next->nanoseconds() - clock.time);
    }
    return wait;
  }

  bool step(World world, std::int64_t time) {
    STRATA_ASSERT(time > 0 && time <= next_deadline(world));
    for (Clock& clock : world.clocks) {
      if (clock.kind == Clock::Kind::elapsed) {
        const std::vector<Duration>& marks = context_.usage.elapsed_marks.at(clock.index);
        clock.time = std::min(clock.time + time, marks.empty() ? 0 : marks.back().nanoseconds());
      } else if (clock.time != Arm::endless.nanoseconds() && (clock.time -= time) == 0 &&
                 clock.kind == Clock::Kind::send) {
        world.external_queue.push_back(clock.index);
      }
    }
    std::erase_if(world.clocks, [](const Clock& clock) {
      return clock.kind != Clock::Kind::elapsed && clock.time == 0;
    });
    world.moved = context_.chart.buffers_events;
    move_ = {.time = Duration::from_nanoseconds(time)};
    return explorer_.explore(world);
  }

  void check_invariants() {
    for (const Index invariant : suspects_.invariants)
      if (const FactSet facts = stepper_.violation(invariant); facts != no_index)
        attempt({Bug::invariant, invariant}, facts, {});
  }

  void check_deadlocks(const World& world) {
    const auto is_there = [&](Index state) {
      return slice_.may_be_active(context_.chart, world.configuration, state);
    };
    for (const auto& [first, deadlock] : suspects_.deadlocks) {
      if (!std::all_of(deadlock.active.begin(), deadlock.active.end(), is_there)) continue;
      const std::vector<Index> ring = waits_.ring_in(world, stepper_.effects());
      if (!std::includes(ring.begin(), ring.end(), deadlock.states.begin(), deadlock.states.end()))
        continue;
      const Bug bug{Bug::deadlock, first, deadlock.active};
      attempt(bug, move_.facts, {});
      if (counterexamples_.contains(bug)) counterexamples_[bug].waiting = deadlock.states;
    }
  }

  void on_rest(World& world) override {
    STRATA_ASSERT(world.internal_queue.empty() && world.arriving == no_index);
    move_.facts = world.facts;
    stepper_.effects().settle(world);
    check_deadlocks(world);
    const std::size_t lines = lines_with(move_.facts);
    const std::size_t rank =
        lines + (is_guided_
                     ? haste * guide_.distance(
                                   context_.chart.invariants[*suspects_.invariants.begin()].holds,
                                   false, world, stepper_.effects())
                     : 0);
    const auto [known, is_new] = known_.try_emplace(world.hash(), points_.size());
    if (!is_new) {
      const std::size_t before = points_[known->second].lines;
      if (before <= lines) return;
      frontier_.erase({rank - lines + before, std::exchange(known->second, points_.size())});
    }
    context_.budget.spend(3 * SearchBudget::step + world.configuration.size());
    frontier_.emplace(rank, points_.size());
    points_.push_back({world, from_, move_, lines, stopped_short_});
  }

  /// The length of the way so far and the move under way. Steps in a row make one line.
  std::size_t lines_with(FactSet facts) {
    if (from_ == no_index) return 0;
    const RestPoint& point = points_[from_];
    const std::size_t sets = replayer_.sets_for(facts);
    const bool goes_on = point.move.time > Duration() && move_.time > Duration() && sets == 0;
    return point.lines + sets + (goes_on ? 0 : 1);
  }

  void on_loop(const World& world, const Loop& loop) override {
    const Bug bug{Bug::loop, loop.transitions[0]};
    if (counterexamples_.contains(bug) || !has_loop(counterexamples_, loop))
      attempt(bug, world.facts, loop);
  }

  void attempt(Bug bug, FactSet facts, const Loop& loop) {
    const auto best = counterexamples_.find(bug);
    const std::size_t to_beat =
        best == counterexamples_.end() ? no_index : best->second.scenario.size();
    const Hash hash = mix(mix(mix(from_, pack(move_.event, facts)), pack(bug.kind, bug.index)),
                          static_cast<std::uint64_t>(move_.time.nanoseconds()));
    if (attempts_[bug] >= most_attempts || lines_with(facts) >= to_beat ||
        !tried_.insert(hash).second)
      return;
    ++attempts_[bug];

    std::vector<Move> path{{move_.event, move_.time, facts}};
    for (std::size_t point = from_; point != no_index; point = points_[point].previous)
      path.push_back(points_[point].move);
    path.pop_back();  // the start, which needs no command
    std::reverse(path.begin(), path.end());
    std::optional<Scenario> scenario = replayer_.reproduce(path, bug);
    if (!scenario || scenario->size() >= to_beat) return;
    counterexamples_[bug] = {std::move(*scenario), loop};
    left_at_last_find_ = context_.budget.left();
  }

  SearchContext& context_;
  const Slice& slice_;
  bool is_guided_;
  Guide guide_;
  Waits waits_;
  Replayer& replayer_;
  const Suspects& suspects_;
  Counterexamples& counterexamples_;
  HistoryPool exact_history_;
  Stepper stepper_;
  Explorer explorer_;
  std::deque<RestPoint> points_;
  std::unordered_map<Hash, std::size_t> known_;             // the best stop for each world
  std::set<std::pair<std::size_t, std::size_t>> frontier_;  // stops to go on from, the best first
  std::unordered_set<Hash> tried_;
  std::map<Bug, std::size_t> attempts_;
  std::size_t left_at_last_find_ = context_.budget.left();

  // The move under way.
  std::size_t from_ = no_index;  // none for the start
  Move move_;
  bool stopped_short_ = false;
};

}  // namespace

bool has_loop(const Counterexamples& counterexamples, const Loop& loop) {
  return std::any_of(counterexamples.begin(), counterexamples.end(), [&](const auto& entry) {
    const std::vector<Index>& known = entry.second.loop.transitions;
    return std::find(known.begin(), known.end(), loop.transitions[0]) != known.end() ||
           (entry.first.kind == Bug::loop &&
            std::find(loop.transitions.begin(), loop.transitions.end(), entry.first.index) !=
                loop.transitions.end());
  });
}

Suspects find_counterexamples(SearchContext& context, const Slice& slice, Replayer& replayer,
                              const Suspects& suspects, Counterexamples& counterexamples) {
  return CounterexampleSearch(context, slice, replayer, suspects, counterexamples, false).run();
}

void head_for(Index invariant, SearchContext& context, const Slice& slice, Replayer& replayer,
              Counterexamples& counterexamples) {
  CounterexampleSearch(context, slice, replayer, {.invariants = {invariant}}, counterexamples, true)
      .run();
}

}  // namespace strata::detail::analysis::inline search
