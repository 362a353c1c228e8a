#include "analysis/hunt.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace strata::detail::analysis {
namespace {

constexpr std::size_t most_attempts = 64;
/// How long to look for a scenario with fewer lines than one that was found.
constexpr std::size_t polishing = 20'000 * Budget::step;
constexpr std::int64_t millisecond = 1'000'000;
constexpr std::int64_t forever = std::numeric_limits<std::int64_t>::max();

class Hunter final : Explorer::Listener {
 public:
  Hunter(Study& study, const Slice& slice, Replayer& replayer, const Suspects& suspects,
         Catches& catches)
      : study_(study),
        replayer_(replayer),
        suspects_(suspects),
        catches_(catches),
        stepper_(study, slice, Mode::hunt, exact_history_, [this] { check_invariants(); }),
        explorer_(study, slice, stepper_, *this) {}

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
      if (!is_caught(catches_, loop) && !going) open.loops.emplace(first, loop);
    for (const Index invariant : suspects_.invariants)
      if (const Bug bug{false, invariant};
          !catches_.contains(bug) && (!going || attempts_[bug] > 0))
        open.invariants.insert(invariant);
    return open;
  }

 private:
  /// A world at rest, and the way there.
  struct Stop {
    World world;
    std::size_t previous = 0;
    Move move;
    std::size_t lines = 0;  // about how long a scenario it takes
    bool nudged = false;    // a move on the way stopped just short of a timer
  };

  bool is_over() {
    const auto settled = [&](Bug bug, bool caught) {
      const auto found = catches_.find(bug);
      if (attempts_[bug] >= most_attempts) return true;
      if (found == catches_.end()) return caught;
      return stops_[from_].lines >= found->second.scenario.size() ||
             study_.budget.left() + polishing < left_at_last_catch_;
    };
    return std::all_of(suspects_.invariants.begin(), suspects_.invariants.end(),
                       [&](Index invariant) {
                         return settled({false, invariant}, false);
                       }) &&
           std::all_of(suspects_.loops.begin(), suspects_.loops.end(), [&](const auto& entry) {
             return settled({true, entry.first}, is_caught(catches_, entry.second));
           });
  }

  bool expand() {
    const Stop& stop = stops_[from_];
    if (stepper_.has_finished(stop.world)) return true;
    nudged_ = stop.nudged;
    move_ = {};
    if (!explorer_.explore(stop.world)) return false;
    explorer_.cover(stop.world);
    const std::int64_t wait = next_deadline(stop.world);
    if (wait != forever && !step(stop.world, wait)) return false;
    for (const Index event : events_worth_sending(stop.world)) {
      World world = stop.world;
      world.arriving = event;
      move_ = {.event = event};
      if (!explorer_.explore(world)) return false;
    }
    // Some bugs need a timer to start at the last moment, so that it ends after another.
    nudged_ = true;
    return stop.nudged || wait == forever || wait <= millisecond ||
           step(stop.world, wait - millisecond);
  }

  std::vector<Index> events_worth_sending(const World& world) const {
    const ChartData& chart = study_.chart;
    const std::vector<Index> descriptors = stepper_.descriptors(world);
    if (!chart.declares_events) {
      std::vector<Index> events = descriptors;
      std::erase_if(events, [&](Index event) { return !study_.outline.sendable[event]; });
      return events;
    }
    std::vector<Index> events;
    for (Index event = 1; event < chart.events.size(); ++event) {
      const EventEntry& info = chart.events[event];
      bool wanted = info.buffer > Duration();
      for (Index name = event; name != no_index; name = chart.events[name].prefix)
        wanted |= std::binary_search(descriptors.begin(), descriptors.end(), name);
      if (wanted && (info.declared || info.name.starts_with("done.invoke")))
        events.push_back(event);
    }
    study_.budget.spend(chart.events.size());
    return events;
  }

  std::int64_t next_deadline(const World& world) const {
    std::int64_t wait = forever;
    for (const Clock& clock : world.clocks) {
      if (clock.kind != Clock::Kind::elapsed) {
        if (clock.time != Arm::endless.nanoseconds()) wait = std::min(wait, clock.time);
        continue;
      }
      const std::vector<Duration>& marks = study_.outline.elapsed_marks.at(clock.index);
      const auto next =
          std::upper_bound(marks.begin(), marks.end(), Duration::from_nanoseconds(clock.time));
      if (next != marks.end()) wait = std::min(wait, next->nanoseconds() - clock.time);
    }
    return wait;
  }

  bool step(World world, std::int64_t time) {
    for (Clock& clock : world.clocks) {
      if (clock.kind == Clock::Kind::elapsed) {
        const std::vector<Duration>& marks = study_.outline.elapsed_marks.at(clock.index);
        clock.time = std::min(clock.time + time, marks.empty() ? 0 : marks.back().nanoseconds());
      } else if (clock.time != Arm::endless.nanoseconds() && (clock.time -= time) == 0 &&
                 clock.kind == Clock::Kind::send) {
        world.external_queue.push_back(clock.index);
      }
    }
    std::erase_if(world.clocks, [](const Clock& clock) {
      return clock.kind != Clock::Kind::elapsed && clock.time == 0;
    });
    world.moved = study_.chart.buffers_events;
    move_ = {.time = Duration::from_nanoseconds(time)};
    return explorer_.explore(world);
  }

  void check_invariants() {
    for (const Index invariant : suspects_.invariants)
      if (const FactSet facts = stepper_.violation(invariant); facts != no_index)
        attempt({false, invariant}, facts, {});
  }

  void on_rest(World& world) override {
    move_.facts = world.facts;
    stepper_.effects().settle(world);
    const std::size_t lines = lines_with(move_.facts);
    const auto [known, is_new] = known_.try_emplace(world.hash(), stops_.size());
    if (!is_new) {
      const std::size_t before = stops_[known->second].lines;
      if (before <= lines) return;
      frontier_.erase({before, std::exchange(known->second, stops_.size())});
    }
    study_.budget.spend(3 * Budget::step + world.configuration.size());
    frontier_.emplace(lines, stops_.size());
    stops_.push_back({world, from_, move_, lines, nudged_});
  }

  /// The length of the way so far and the move under way. Steps in a row make one line.
  std::size_t lines_with(FactSet facts) {
    if (from_ == no_index) return 0;
    const Stop& stop = stops_[from_];
    const std::size_t sets = replayer_.sets_for(facts);
    const bool goes_on = stop.move.time > Duration() && move_.time > Duration() && sets == 0;
    return stop.lines + sets + (goes_on ? 0 : 1);
  }

  void on_loop(const World& world, const Loop& loop) override {
    const Bug bug{true, loop.transitions[0]};
    if (catches_.contains(bug) || !is_caught(catches_, loop)) attempt(bug, world.facts, loop);
  }

  void attempt(Bug bug, FactSet facts, const Loop& loop) {
    const auto best = catches_.find(bug);
    const std::size_t to_beat = best == catches_.end() ? no_index : best->second.scenario.size();
    const Hash hash =
        mix(mix(mix(from_, pack(move_.event, facts)), pack(bug.is_loop ? 1 : 0, bug.index)),
            static_cast<std::uint64_t>(move_.time.nanoseconds()));
    if (attempts_[bug] >= most_attempts || lines_with(facts) >= to_beat ||
        !tried_.insert(hash).second)
      return;
    ++attempts_[bug];

    std::vector<Move> path{{move_.event, move_.time, facts}};
    for (std::size_t stop = from_; stop != no_index; stop = stops_[stop].previous)
      path.push_back(stops_[stop].move);
    path.pop_back();  // the start, which needs no command
    std::reverse(path.begin(), path.end());
    std::optional<Scenario> scenario = replayer_.reproduce(path, bug);
    if (!scenario || scenario->size() >= to_beat) return;
    catches_[bug] = {std::move(*scenario), loop};
    left_at_last_catch_ = study_.budget.left();
  }

  Study& study_;
  Replayer& replayer_;
  const Suspects& suspects_;
  Catches& catches_;
  HistoryPool exact_history_;
  Stepper stepper_;
  Explorer explorer_;
  std::deque<Stop> stops_;
  std::unordered_map<Hash, std::size_t> known_;             // the best stop for each world
  std::set<std::pair<std::size_t, std::size_t>> frontier_;  // stops to go on from, by their lines
  std::unordered_set<Hash> tried_;
  std::map<Bug, std::size_t> attempts_;
  std::size_t left_at_last_catch_ = study_.budget.left();

  // The move under way.
  std::size_t from_ = no_index;  // none for the start
  Move move_;
  bool nudged_ = false;
};

}  // namespace

bool is_caught(const Catches& catches, const Loop& loop) {
  return std::any_of(catches.begin(), catches.end(), [&](const auto& entry) {
    const std::vector<Index>& known = entry.second.loop.transitions;
    return std::find(known.begin(), known.end(), loop.transitions[0]) != known.end() ||
           (entry.first.is_loop && std::find(loop.transitions.begin(), loop.transitions.end(),
                                             entry.first.index) != loop.transitions.end());
  });
}

Suspects hunt(Study& study, const Slice& slice, Replayer& replayer, const Suspects& suspects,
              Catches& catches) {
  return Hunter(study, slice, replayer, suspects, catches).run();
}

}  // namespace strata::detail::analysis
