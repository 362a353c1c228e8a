#include "analysis/slicing/slice.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/assert.hpp"
#include "chart/derive.hpp"

namespace strata::detail::analysis::inline slicing {
namespace {

class SliceBuilder {
 public:
  SliceBuilder(const ChartData& chart, const Regions& regions, const RegionSet& kept, Slice& slice)
      : chart_(chart), regions_(regions), kept_(kept), slice_(slice), shape_(slice.shape) {}

  /// Returns how many parts of the whole chart it looked at.
  std::size_t cut() {
    copy_state(0, no_index);
    for (Index state = 0; state < shape_.states.size(); ++state) add_transitions(state);
    for (const auto& [original, state] : slice_.kept) {
      const Index initial = chart_.states[original].initial;
      if (initial == no_index) continue;
      shape_.states[state].initial = transition_count();
      copy_transition(initial, state);
    }
    for (const auto& [leaf, run] : runs_) {
      shape_.states[leaf - 1].initial = transition_count();
      add_transition(no_index, leaf - 1, {leaf}).is_default = true;
    }
    return effort_;
  }

 private:
  Index state_count() const { return static_cast<Index>(shape_.states.size()); }
  Index transition_count() const { return static_cast<Index>(shape_.transitions.size()); }

  Index add_state(Index original, StateKind kind, Index parent) {
    State& state = shape_.states.emplace_back();
    state.kind = kind;
    state.parent = parent;
    state.end = state_count();
    slice_.states.push_back(original);
    return state.end - 1;
  }

  void copy_state(Index original, Index parent) {
    const Index state = add_state(original, chart_.states[original].kind, parent);
    shape_.states[state].resumes = chart_.states[original].resumes;
    slice_.kept.emplace_back(original, state);
    std::vector<Index> run;
    for (Index child = original + 1; child < chart_.states[original].end;
         child = chart_.states[child].end) {
      ++effort_;
      if (has(kept_, regions_.of(child))) {
        add_stubs(std::exchange(run, {}), state);
        copy_state(child, state);
      } else {
        run.push_back(child);
      }
    }
    add_stubs(run, state);
    shape_.states[state].end = state_count();
  }

  // With two stubs, one can take an event while the other lets it bubble.
  void add_stubs(const std::vector<Index>& run, Index parallel) {
    if (run.empty()) return;
    STRATA_ASSERT(shape_.states[parallel].kind == StateKind::parallel);
    stub_from_[run.front()] = state_count();
    const bool noticeable = std::any_of(
        run.begin(), run.end(), [&](Index region) { return !regions_.outward(region).empty(); });
    for (int count = noticeable && run.size() > 1 ? 2 : 1; count > 0; --count) {
      const Index stub = add_state(no_index, StateKind::compound, parallel);
      runs_[add_state(no_index, StateKind::atomic, stub)] = run;
      shape_.states[stub].end = state_count();
    }
  }

  std::vector<Index> targets_of(const Transition& transition) const {
    std::vector<Index> targets;
    for (const Index original : transition.targets) {
      Index target = slice_.find(original);
      if (target == no_index) target = std::prev(stub_from_.upper_bound(original))->second;
      if (std::find(targets.begin(), targets.end(), target) == targets.end())
        targets.push_back(target);
    }
    return targets;
  }

  Transition& add_transition(Index original, Index source, std::vector<Index> targets) {
    slice_.transitions.push_back(original);
    Transition& transition = shape_.transitions.emplace_back();
    transition.source = source;
    transition.targets = std::move(targets);
    return transition;
  }

  void copy_transition(Index index, Index source) {
    const Transition& original = chart_.transitions[index];
    Transition& copy = add_transition(index, source, targets_of(original));
    copy.internal = original.internal;
    copy.consume = original.consume;
    copy.is_default = original.is_default;
    copy.events = original.events;
    copy.weight = original.weight;
    if (!original.guard.absent()) copy.guard.type = Type::boolean;
  }

  void add_stub_transitions(Index leaf, const std::vector<Index>& run) {
    std::set<std::tuple<Index, std::vector<Index>, bool>> kinds;
    for (const Index region : run)
      for (const Index index : regions_.outward(region)) {
        const Transition& original = chart_.transitions[index];
        const bool stays = !original.targets.empty() && !regions_.escapes(index, region);
        const std::vector<Index> targets = stays ? std::vector{leaf} : targets_of(original);
        if (original.events.empty()) kinds.emplace(no_index, targets, original.consume);
        for (const Index event : original.events) kinds.emplace(event, targets, original.consume);
        effort_ += 4;
      }
    for (const auto& [event, targets, consume] : kinds) {
      Transition& transition = add_transition(no_index, leaf, targets);
      if (event != no_index) transition.events = {event};
      transition.consume = consume;
      transition.guard.type = Type::boolean;
    }
  }

  void add_transitions(Index state) {
    shape_.states[state].first_transition = transition_count();
    if (const Index original = slice_.states[state]; original != no_index) {
      const State& source = chart_.states[original];
      for (Index index = source.first_transition; index < source.end_transition; ++index)
        copy_transition(index, state);
    } else if (const auto run = runs_.find(state); run != runs_.end()) {
      add_stub_transitions(state, run->second);
    }
    shape_.states[state].end_transition = transition_count();
  }

  const ChartData& chart_;
  const Regions& regions_;
  const RegionSet& kept_;
  Slice& slice_;
  ChartData& shape_;
  std::map<Index, Index> stub_from_;          // by the first region of a run: its first stub
  std::map<Index, std::vector<Index>> runs_;  // by the leaf of a stub: the regions it stands for
  std::size_t effort_ = 0;
};

}  // namespace

Index Slice::find(Index state) const {
  if (state < states.size() && states[state] == state) return state;
  const auto found = std::lower_bound(kept.begin(), kept.end(), std::pair(state, Index{0}));
  return found != kept.end() && found->first == state ? found->second : no_index;
}

bool Slice::may_be_active(const ChartData& chart, ConstConfiguration configuration,
                          Index state) const {
  while (find(state) == no_index) state = chart.states[state].parent;
  return is_active(shape, configuration, find(state));
}

bool Slice::handles(Index event) const {
  while (event != no_index && shape.events[event].lanes.empty()) event = shape.events[event].prefix;
  return event != no_index;
}

Slice::Size Slice::size() const {
  std::vector<double> counts;
  for (const State& state : shape.states)
    counts.push_back(state.is_leaf() || state.kind == StateKind::parallel ? 1 : 0);
  for (std::size_t index = counts.size() - 1; index > 0; --index) {
    const State& state = shape.states[index];
    if (state.is_history()) continue;
    double& total = counts[state.parent];
    const bool side_by_side = shape.states[state.parent].kind == StateKind::parallel;
    total = side_by_side ? total * counts[index] : total + counts[index];
  }
  Size size{counts[0]};
  for (const State& state : shape.states)
    if (state.is_history()) size.histories *= counts[state.parent] + 1;
  return size;
}

Slice make_slice(const ChartData& chart, const ChartUsage& usage, const Regions& regions,
                 const RegionSet& kept, SearchBudget& budget) {
  STRATA_ASSERT(std::is_sorted(kept.begin(), kept.end()) && has(kept, 0));
  Slice slice;
  const std::size_t effort = SliceBuilder(chart, regions, kept, slice).cut();
  STRATA_ASSERT(std::is_sorted(slice.kept.begin(), slice.kept.end()));
  slice.shape.events.resize(chart.events.size());
  derive_tables(slice.shape);
  for (Index event = 0; event < chart.events.size(); ++event)
    slice.shape.events[event].prefix = chart.events[event].prefix;

  for (Index event = 0; event < chart.events.size(); ++event)
    if (slice.handles(event) && (regions.raised_outside(event, kept) ||
                                 std::binary_search(usage.unpredictable_events.begin(),
                                                    usage.unpredictable_events.end(), event)))
      slice.unpredictable_events.push_back(event);
  for (Index variable = 0; variable < chart.variables.size(); ++variable) {
    const std::span<const Index> writers = regions.writers(variable);
    slice.written_outside.push_back(!std::all_of(writers.begin(), writers.end(),
                                                 [&](Index region) { return has(kept, region); }));
  }
  budget.spend(effort + 3 * chart.events.size() + chart.variables.size() +
               SearchBudget::step * (slice.states.size() + slice.transitions.size()));
  return slice;
}

}  // namespace strata::detail::analysis::inline slicing
