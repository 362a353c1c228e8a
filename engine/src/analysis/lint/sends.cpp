#include "analysis/lint/sends.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "chart/walk.hpp"

namespace strata::detail::analysis::inline lint {
namespace {

constexpr std::size_t most_nearby = 256;

class SendLint {
 public:
  SendLint(const ChartData& chart, const Structure& structure, Findings& findings)
      : chart_(chart), structure_(structure), findings_(findings) {
    for (const State& state : chart.states) {
      for (const ActionList& actions : state.on_entry) note_cancels(actions, no_index);
      for (const ActionList& actions : state.on_exit) note_cancels(actions, no_index);
    }
    for (Index index = 0; index < chart.transitions.size(); ++index)
      note_cancels(chart.transitions[index].actions, index);
  }

  void check(Index state) {
    std::vector<const Action*> timers;
    delays_.clear();
    for (const ActionList& actions : chart_.states[state].on_entry)
      for_each_action(actions, [&](const Action& action) {
        const auto* send = std::get_if<Send>(&action.what);
        if (send == nullptr || !is_timer(*send)) return;
        timers.push_back(&action);
        delays_[send->event] = fixed_delay(*send);
      });
    if (timers.empty()) return;
    const std::vector<Index> nearby = transitions_around(state);
    for (const Action* action : timers) check(*action, state, nearby);
  }

 private:
  /// What a <cancel> names: an id, or nothing for any id that is computed.
  using Id = std::optional<std::string_view>;

  static bool is_timer(const Send& send) {
    return send.event != no_index && send.target.absent() && send.to.absent() &&
           send.type.op == Op::constant && is_scxml_send_type(send.type.text) &&
           fixed_delay(send) != Duration();
  }

  void note_cancels(const ActionList& actions, Index transition) {
    for_each_action(actions, [&](const Action& action) {
      if (const auto* cancel = std::get_if<Cancel>(&action.what))
        cancels_[literal_text(cancel->id)].insert(transition);
    });
  }

  /// Those of a state, its descendants and its ancestors; only the nearest, if there are very many.
  std::vector<Index> transitions_around(Index state) const {
    std::vector<Index> found;
    const auto add = [&](const State& source) {
      for (Index index = source.first_transition;
           index < source.end_transition && found.size() < most_nearby; ++index)
        found.push_back(index);
    };
    for (Index inner = state; inner < chart_.states[state].end; ++inner) add(chart_.states[inner]);
    for (Index outer = state; outer != 0;) add(chart_.states[outer = chart_.states[outer].parent]);
    return found;
  }

  /// Whether it leads to a top-level final state, at once or through a state that only chooses one.
  bool ends_chart(const Transition& transition, bool may_choose = true) const {
    if (transition.targets.empty()) return false;
    const State& target = chart_.states[transition.targets[0]];
    if (target.kind == StateKind::final) return target.parent == 0;
    if (!may_choose || !target.is_leaf()) return false;
    for (Index index = target.first_transition; index < target.end_transition; ++index) {
      const Transition& next = chart_.transitions[index];
      if (!next.events.empty() || !ends_chart(next, false)) return false;
      if (next.guard.absent()) return true;
    }
    return false;
  }

  /// Whether the transition cannot fire until the send has been delivered.
  bool waits_for(Index index, const Send& send) const {
    const std::optional<Duration> delay = fixed_delay(send);
    const auto is_later = [&](Index event) {
      const auto other = delays_.find(event);
      return event == send.event || (delay && other != delays_.end() && other->second >= delay);
    };
    const Transition& transition = chart_.transitions[index];
    if (delay && structure_.after(index) >= delay) return true;
    return !transition.events.empty() &&
           std::all_of(transition.events.begin(), transition.events.end(), is_later);
  }

  void check(const Action& action, Index state, const std::vector<Index>& nearby) {
    const Send& send = std::get<Send>(action.what);
    const auto takes_it = [&](Index index) {
      const Transition& transition = chart_.transitions[index];
      return chart_.matches(transition, send.event) && !chart_.matches(transition, 0);
    };
    // An event that only other states name is meant to outlive this one.
    if (std::none_of(nearby.begin(), nearby.end(), takes_it)) return;

    // Trust a <cancel> anywhere but on this state's ways out, where each must have its own.
    const bool has_id = !send.id.empty() || !send.id_location.absent();
    if (has_id && cancels_.contains(std::nullopt)) return;
    const std::set<Index>& cancellers = cancels_[send.id];
    const auto is_way_out = [&](Index index) {
      if (index == no_index || !structure_.exits(index, state)) return false;
      const Index source = chart_.transitions[index].source;
      return is_within(chart_, state, source) || chart_.contains(source, state);
    };
    if (cancellers.size() > most_nearby ||
        !std::all_of(cancellers.begin(), cancellers.end(), is_way_out))
      return;

    const auto early = std::find_if(nearby.begin(), nearby.end(), [&](Index index) {
      return is_way_out(index) && !cancellers.contains(index) && !waits_for(index, send) &&
             !ends_chart(chart_.transitions[index]);
    });
    if (early == nearby.end()) return;
    findings_.warn(
        action.place, "uncancelled-send",
        join("'", chart_.events[send.event].name, "' still arrives after ",
             findings_.transition(*early), " has left ", findings_.state(state), "; ",
             has_id ? "" : "give it an id and ", "<cancel> it in <onexit>, or use game:after"));
  }

  const ChartData& chart_;
  const Structure& structure_;
  Findings& findings_;
  std::map<Id, std::set<Index>> cancels_;  // the transitions that do; no_index for entry and exit
  std::map<Index, std::optional<Duration>> delays_;  // of this state's timers, by event
};

}  // namespace

void lint_sends(const ChartData& chart, const Structure& structure, Findings& findings) {
  SendLint lint(chart, structure, findings);
  for (Index state = 0; state < chart.states.size(); ++state) lint.check(state);
}

}  // namespace strata::detail::analysis::inline lint
