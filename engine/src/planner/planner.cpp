#include "planner/planner.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "base/assert.hpp"
#include "strata/limits.hpp"

namespace strata::detail::inline planner {

// Selection: which transitions an event takes.

// The standard walks up from every active leaf. This visits only the lanes that hold a candidate,
// and looks between them just far enough to know whether a leaf there bubbles up.
class Planner::Selection {
 public:
  Selection(Planner& planner, const ChartData& chart, ConstConfiguration configuration, Index event,
            Oracle& oracle)
      : planner_(planner),
        chart_(chart),
        configuration_(configuration),
        event_(event),
        oracle_(oracle) {}

  void visit(std::span<const Index> lanes) {
    auto& open = planner_.open_;
    for (const Index lane : lanes) {
      const Index state = configuration_[lane];
      if (state == no_index) continue;
      STRATA_ASSERT(chart_.states[state].lane == lane);
      while (!open.empty() && lane >= chart_.states[open.back().state].end_lane) close();
      pass_to(lane);
      open.push_back({state, false});
    }
    while (!open.empty()) close();
  }

 private:
  void close() {
    pass_to(chart_.states[planner_.open_.back().state].end_lane);
    planner_.open_.pop_back();
  }

  // Lets the first leaf that lies before `end` bubble up through the open states.
  void pass_to(Index end) {
    auto& open = planner_.open_;
    const Index begin = std::exchange(position_, end);
    STRATA_ASSERT(begin <= end);
    if (open.empty() || open.back().asked || !has_leaf(begin, end)) return;
    for (auto at = open.rbegin(); at != open.rend() && !at->asked && !consumed_; ++at) {
      at->asked = true;
      if (takes_event(at->state)) return;
    }
  }

  bool has_leaf(Index begin, Index end) const {
    return std::any_of(
        configuration_.begin() + begin, configuration_.begin() + end,
        [&](Index state) { return state != no_index && chart_.states[state].is_leaf(); });
  }

  bool takes_event(Index source) {
    const State& state = chart_.states[source];
    for (Index index = state.first_transition; index < state.end_transition; ++index) {
      const Transition& transition = chart_.transitions[index];
      if (!chart_.matches(transition, event_)) continue;
      if (!transition.guard.absent() && !oracle_.enabled(index)) continue;
      const Index chosen = transition.weight.empty() ? index : draw(index, state.end_transition);
      consumed_ = chart_.transitions[chosen].consume;
      admit(chosen);
      return true;
    }
    return event_ != no_index && oracle_.handles(source);
  }

  // Among a weighted transition that is enabled, and those like it that come later in its state.
  Index draw(Index first, Index end) {
    std::array<Index, limits::weighted_transitions> enabled{first};
    std::size_t count = 1;
    for (Index index = first + 1; index < end; ++index) {
      const Transition& other = chart_.transitions[index];
      if (!other.weight.empty() && chart_.matches(other, event_) && oracle_.enabled(index))
        enabled[count++] = index;
    }
    return oracle_.draw(std::span(enabled).first(count));
  }

  // removeConflictingTransitions. Two exit sets meet when one domain contains the other, and the
  // domains admitted so far are disjoint and in order, so any conflicts are with the latest ones.
  void admit(Index transition) {
    auto& selected = planner_.selected_;
    auto& claims = planner_.claims_;
    const Index source = chart_.transitions[transition].source;
    STRATA_ASSERT(is_active(chart_, configuration_, source));
    if (!chart_.transitions[transition].targets.empty()) {
      const Index own = domain(chart_, configuration_, transition);
      std::size_t kept = claims.size();
      for (; kept > 0 && overlap(claims[kept - 1].domain, own); --kept) {
        const Index rival = selected[claims[kept - 1].position];
        if (!chart_.contains(chart_.transitions[rival].source, source))
          return oracle_.preempted(transition, rival);
      }
      for (; claims.size() > kept; claims.pop_back()) {
        oracle_.preempted(selected[claims.back().position], transition);
        selected.erase(selected.begin() + claims.back().position);
      }
      claims.push_back({static_cast<Index>(selected.size()), own});
    }
    selected.push_back(transition);
  }

  bool overlap(Index a, Index b) const {
    return a == b || chart_.contains(a, b) || chart_.contains(b, a);
  }

  Planner& planner_;
  const ChartData& chart_;
  ConstConfiguration configuration_;
  Index event_;
  Oracle& oracle_;
  Index position_ = 0;  // the first lane that has not been passed
  bool consumed_ = false;
};

Planner::Planner(std::pmr::memory_resource* memory)
    : lanes_(memory),
      open_(memory),
      selected_(memory),
      claims_(memory),
      domains_(memory),
      history_defaults_(memory),
      resuming_(memory),
      step_(memory) {}

std::span<const Index> Planner::select(const ChartData& chart, ConstConfiguration configuration,
                                       Index event, Oracle& oracle,
                                       std::span<const Index> handler_lanes) {
  STRATA_ASSERT(configuration.size() == chart.configuration_size);
  STRATA_ASSERT(event == no_index || event < chart.events.size());
  STRATA_ASSERT(std::is_sorted(handler_lanes.begin(), handler_lanes.end()));
  open_.clear();
  selected_.clear();
  claims_.clear();
  lanes_.clear();

  std::span<const Index> lanes = event == no_index ? chart.eventless_lanes : handler_lanes;
  for (Index prefix = event; prefix != no_index; prefix = chart.events[prefix].prefix) {
    const std::vector<Index>& more = chart.events[prefix].lanes;
    if (lanes.empty()) {
      lanes = more;
    } else if (!more.empty()) {
      domains_.clear();  // free until `take`
      std::set_union(lanes.begin(), lanes.end(), more.begin(), more.end(),
                     std::back_inserter(domains_));
      lanes_.swap(domains_);
      lanes = lanes_;
    }
  }
  Selection(*this, chart, configuration, event, oracle).visit(lanes);
  return selected_;
}

// Exit and entry: which states those transitions leave and reach.

namespace {

// The lanes below a parent, as a history state recorded them; empty if it has not.
ConstConfiguration record_of(const ChartData& chart, ConstConfiguration configuration,
                             Index history) {
  STRATA_ASSERT(chart.states[history].is_history());
  if (configuration.empty()) return {};
  const State& parent = chart.states[chart.states[history].parent];
  const ConstConfiguration record =
      chart.states[history].kind == StateKind::deep_history
          ? configuration.subspan(parent.deep_record, parent.end_lane - parent.lane - 1)
          : configuration.subspan(parent.shallow_record, 1);
  return record.empty() || record[0] == no_index ? ConstConfiguration() : record;
}

template <class Visit>
void for_each_recorded(const ChartData& chart, ConstConfiguration record, Index history,
                       Visit visit) {
  const Index parent = chart.states[history].parent;
  if (chart.states[history].kind == StateKind::deep_history) {
    for (const Index state : record)
      if (state != no_index && chart.states[state].is_leaf()) visit(state);
  } else if (chart.states[parent].kind == StateKind::parallel) {
    for_each_child(chart, parent, visit);
  } else {
    visit(record[0]);
  }
}

// getEffectiveTargetStates. `on_history(history, has_record)` hears of each that is followed.
template <class Visit, class OnHistory>
void for_each_target(const ChartData& chart, ConstConfiguration configuration,
                     std::span<const Index> targets, const Visit& visit,
                     const OnHistory& on_history) {
  for (const Index target : targets) {
    if (!chart.states[target].is_history()) {
      visit(target);
      continue;
    }
    const ConstConfiguration record = record_of(chart, configuration, target);
    on_history(target, !record.empty());
    if (!record.empty())
      for_each_recorded(chart, record, target, visit);
    else
      for_each_target(chart, configuration, chart.transitions[chart.states[target].initial].targets,
                      visit, on_history);
  }
}

bool is_in_final_state(const ChartData& chart, ConstConfiguration configuration, Index index) {
  const State& state = chart.states[index];
  if (state.kind == StateKind::compound)
    return chart.states[configuration[state.lane + 1]].kind == StateKind::final;
  bool all = state.kind == StateKind::parallel;
  for_each_child(chart, index, [&](Index region) {
    all = all && is_in_final_state(chart, configuration, region);
  });
  return all;
}

void exit_below(const ChartData& chart, Configuration configuration, Index domain,
                Microstep& step) {
  STRATA_ASSERT(is_active(chart, configuration, domain));
  const std::size_t first = step.exits.size();
  for (Index lane = chart.states[domain].end_lane - 1; lane > chart.states[domain].lane; --lane) {
    if (configuration[lane] == no_index) continue;
    step.exits.push_back(configuration[lane]);
    const State& state = chart.states[configuration[lane]];
    const auto below = configuration.subspan(lane + 1, state.end_lane - lane - 1);
    if (state.shallow_record != no_index && !below.empty())
      configuration[state.shallow_record] = below[0];
    if (state.deep_record != no_index)
      std::copy(below.begin(), below.end(), configuration.begin() + state.deep_record);
  }
  for (std::size_t at = first; at < step.exits.size(); ++at)
    configuration[chart.states[step.exits[at]].lane] = no_index;
}

}  // namespace

// computeEntrySet. Targets are placed in their lanes with their ancestors; one pass over the lanes
// then fills in the defaults and meets the entered states in document order.
class Planner::Entrance {
 public:
  Entrance(Planner& planner, const ChartData& chart, Configuration configuration)
      : planner_(planner), chart_(chart), configuration_(configuration) {
    planner.history_defaults_.clear();
    planner.resuming_.clear();
    planner.step_.entries.clear();
  }

  void place_targets(std::span<const Index> targets) {
    const auto note = [&](Index history, bool has_record) {
      if (!has_record) planner_.history_defaults_.push_back(chart_.states[history].initial);
      if (has_record && chart_.states[history].resumes) planner_.resuming_.push_back(history);
    };
    for_each_target(
        chart_, configuration_, targets, [&](Index target) { place(target); }, note);
  }

  // States that `before` has in their lanes are completed but not entered.
  void fill(Index first_lane, Index end_lane, ConstConfiguration before = {}) {
    for (Index lane = first_lane; lane < end_lane; ++lane) {
      Entry entry{.state = configuration_[lane]};
      if (entry.state == no_index) continue;
      const State& state = chart_.states[entry.state];
      entry.by_default = state.kind == StateKind::compound && configuration_[lane + 1] == no_index;
      if (entry.by_default) place_targets(chart_.transitions[state.initial].targets);
      if (state.kind == StateKind::parallel)
        for_each_child(chart_, entry.state, [&](Index region) { place(region); });
      entry.history_default = take_history_default(entry.state);
      for (const Index history : planner_.resuming_)
        if (restores(chart_, configuration_, history, entry.state)) entry.resumed_by = history;
      if (before.empty() || before[lane] != entry.state) planner_.step_.entries.push_back(entry);
    }
  }

  // The standard asks at each final state's entry, so only the last entry in a parallel can say
  // yes.
  void mark_completions() {
    auto& entries = planner_.step_.entries;
    for (std::size_t at = 0; at < entries.size(); ++at) {
      const State& state = chart_.states[entries[at].state];
      if (state.kind != StateKind::final || state.parent == 0) continue;
      const Index next = at + 1 == entries.size() ? 0 : entries[at + 1].state;
      for (Index above = chart_.states[state.parent].parent;
           chart_.states[above].kind == StateKind::parallel && !chart_.contains(above, next) &&
           is_in_final_state(chart_, configuration_, above);
           above = chart_.states[above].parent)
        ++entries[at].completed_parallels;
    }
  }

 private:
  // Stops at the first active ancestor, so a state that was not exited is never entered again.
  void place(Index state) {
    for (; !is_active(chart_, configuration_, state); state = chart_.states[state].parent) {
      STRATA_ASSERT(configuration_[chart_.states[state].lane] == no_index);
      configuration_[chart_.states[state].lane] = state;
    }
  }

  Index take_history_default(Index parent) {
    Index found = no_index;
    std::erase_if(planner_.history_defaults_, [&](Index transition) {
      const bool own = chart_.states[chart_.transitions[transition].source].parent == parent;
      if (own) found = transition;
      return own;
    });
    return found;
  }

  Planner& planner_;
  const ChartData& chart_;
  Configuration configuration_;
};

Index Planner::domain(const ChartData& chart, ConstConfiguration configuration, Index transition) {
  Index first = no_index;
  Index last = 0;
  const auto widen = [&](Index target) {
    first = std::min(first, target);
    last = std::max(last, target);
  };
  for_each_target(chart, configuration, chart.transitions[transition].targets, widen,
                  [](Index /*history*/, bool /*has_record*/) {});
  STRATA_ASSERT(first != no_index);

  const Transition& taken = chart.transitions[transition];
  Index state =
      taken.internal || taken.source == 0 ? taken.source : chart.states[taken.source].parent;
  while (chart.states[state].kind != StateKind::compound || !chart.contains(state, first) ||
         !chart.contains(state, last))
    state = chart.states[state].parent;
  return state;
}

const Microstep& Planner::take(const ChartData& chart, Configuration configuration,
                               std::span<const Index> transitions) {
  step_.transitions.assign(transitions.begin(), transitions.end());
  domains_.clear();
  for (const Index transition : transitions) {
    const bool targeted = !chart.transitions[transition].targets.empty();
    domains_.push_back(targeted ? domain(chart, configuration, transition) : no_index);
  }

  step_.exits.clear();
  for (std::size_t at = domains_.size(); at-- > 0;)
    if (domains_[at] != no_index) exit_below(chart, configuration, domains_[at], step_);

  Entrance entrance(*this, chart, configuration);
  for (std::size_t at = 0; at < domains_.size(); ++at) {
    if (domains_[at] == no_index) continue;
    entrance.place_targets(chart.transitions[step_.transitions[at]].targets);
    entrance.fill(chart.states[domains_[at]].lane + 1, chart.states[domains_[at]].end_lane);
  }
  entrance.mark_completions();
  STRATA_ASSERT(std::is_sorted(step_.exits.rbegin(), step_.exits.rend()));
  STRATA_ASSERT(std::is_sorted(step_.entries.begin(), step_.entries.end(),
                               [](const Entry& a, const Entry& b) { return a.state < b.state; }));
  return step_;
}

const Microstep& Planner::jump(const ChartData& chart, Configuration configuration, Index target) {
  Index top = chart.states[target].parent;
  while (!is_active(chart, configuration, top) || chart.states[top].kind != StateKind::compound)
    top = chart.states[top].parent;
  step_.transitions.clear();
  step_.exits.clear();
  exit_below(chart, configuration, top, step_);
  Entrance entrance(*this, chart, configuration);
  entrance.place_targets({&target, 1});
  entrance.fill(chart.states[top].lane + 1, chart.states[top].end_lane);
  entrance.mark_completions();
  return step_;
}

const Microstep& Planner::complete(const ChartData& chart, Configuration configuration,
                                   std::span<const Index> targets) {
  step_.exits.clear();
  step_.transitions.clear();
  configuration[0] = 0;
  lanes_.assign(configuration.begin(), configuration.begin() + chart.lane_count);
  Entrance entrance(*this, chart, configuration);
  for (const Index target : targets) configuration[chart.states[target].lane] = target;
  entrance.fill(0, chart.lane_count, lanes_);
  entrance.mark_completions();
  return step_;
}

void Planner::complete_below(const ChartData& chart, Configuration configuration, Index top) {
  STRATA_ASSERT(is_active(chart, configuration, top));
  Entrance(*this, chart, configuration).fill(chart.states[top].lane, chart.states[top].end_lane);
}

bool restores(const ChartData& chart, ConstConfiguration configuration, Index history,
              Index state) {
  const Index parent = chart.states[history].parent;
  const ConstConfiguration record = record_of(chart, configuration, history);
  if (record.empty() || !chart.contains(parent, state)) return false;
  if (chart.states[history].kind == StateKind::deep_history)
    return record[chart.states[state].lane - chart.states[parent].lane - 1] == state;
  return record[0] == state ||
         (chart.states[parent].kind == StateKind::parallel && chart.states[state].parent == parent);
}

void for_each_restored(const ChartData& chart, ConstConfiguration configuration, Index history,
                       const std::function<void(Index)>& visit) {
  const ConstConfiguration record = record_of(chart, configuration, history);
  if (record.empty()) return;
  if (chart.states[history].kind == StateKind::shallow_history)
    return for_each_recorded(chart, record, history, visit);
  for (const Index state : record)
    if (state != no_index) visit(state);
}

void recorded_states(const ChartData& chart, ConstConfiguration configuration, Index history,
                     std::vector<Index>& states) {
  if (const auto record = record_of(chart, configuration, history); !record.empty())
    for_each_recorded(chart, record, history, [&](Index state) { states.push_back(state); });
}

}  // namespace strata::detail::inline planner

strata::Index strata::Chart::domain(Index transition) const {
  const TransitionInfo& info = transition_info(transition);
  return info.is_default || info.targets.empty() ? no_index
                                                 : detail::Planner::domain(*data_, {}, transition);
}
