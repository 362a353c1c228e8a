// Which transitions an event selects.
#include <algorithm>
#include <iterator>
#include <utility>

#include "runtime/planner.hpp"

namespace strata::detail {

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
      consumed_ = transition.consume;
      admit(index);
      return true;
    }
    return event_ != no_index && oracle_.handles(source);
  }

  // removeConflictingTransitions. Two exit sets meet when one domain contains the other, and the
  // domains admitted so far are disjoint and in order, so any conflicts are with the latest ones.
  void admit(Index transition) {
    auto& selected = planner_.selected_;
    auto& claims = planner_.claims_;
    const Index source = chart_.transitions[transition].source;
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
      step_(memory) {}

std::span<const Index> Planner::select(const ChartData& chart, ConstConfiguration configuration,
                                       Index event, Oracle& oracle,
                                       std::span<const Index> handler_lanes) {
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

}  // namespace strata::detail
