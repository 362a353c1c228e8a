#include "analysis/common/kin.hpp"

#include <algorithm>

#include "analysis/common/structure.hpp"
#include "base/text.hpp"
#include "chart/walk.hpp"

namespace strata::detail::analysis::inline common {
namespace {

bool goes_to_parent(const Send& send) {
  return literal_text(send.target).value_or("#_parent") == "#_parent";
}

void note_reply(const ChartData& chart, const Send& send, Replies& replies) {
  if (send.event == no_index)
    replies.has_computed_name = true;
  else
    replies.events.insert(chart.events[send.event].name);
}

bool is_dotted_prefix(std::string_view prefix, std::string_view name) {
  return name.starts_with(prefix) && (name.size() == prefix.size() || name[prefix.size()] == '.');
}

/// Follows all that one cause can set off in a chart, whichever states are active.
class Ripples {
 public:
  explicit Ripples(const ChartData& chart)
      : chart_(chart),
        structure_(chart),
        entered_(chart.states.size()),
        fired_(chart.transitions.size()),
        heard_(chart.events.size()) {}

  Replies follow(std::optional<std::string_view> event) && {
    if (event) {
      hear(chart_.closest_event(*event));
      for (const Invoke& invoke : chart_.invokes)
        if (invoke.autoforward) hear_all();
    } else {
      for (const ActionList& actions : chart_.setup) run(actions);
      enter(0);
    }
    while (!waiting_.empty()) {
      const Index next = waiting_.back();
      waiting_.pop_back();
      take(next);
    }
    return std::move(replies_);
  }

 private:
  void fire(Index transition) {
    if (transition != no_index && !fired_[transition]) waiting_.push_back(transition);
    if (transition != no_index) fired_[transition] = true;
  }
  bool is_prompt(Index transition) const {
    const Transition& info = chart_.transitions[transition];
    return !info.is_default && info.events.empty() &&
           structure_.after(transition).value_or(Duration()) == Duration();
  }

  void hear(Index event) {
    if (heard_[event]) return;
    heard_[event] = true;
    for (Index index = 0; index < chart_.transitions.size(); ++index)
      if (chart_.matches(chart_.transitions[index], event)) fire(index);
  }
  void hear_all() {
    for (Index index = 0; index < chart_.transitions.size(); ++index)
      if (!chart_.transitions[index].events.empty()) fire(index);
  }
  // A write, or a move in another region, may make any condition hold.
  void poll() {
    if (std::exchange(polled_, true)) return;
    for (Index index = 0; index < chart_.transitions.size(); ++index)
      if (is_prompt(index) && !chart_.transitions[index].cond.empty()) fire(index);
  }

  void run(const ActionList& actions) {
    for_each_action(actions, [&](const Action& action) {
      if (const auto* raise = std::get_if<Raise>(&action.what)) hear(raise->event);
      if (std::holds_alternative<Assign>(action.what) ||
          std::holds_alternative<Evaluate>(action.what))
        poll();
      const auto* send = std::get_if<Send>(&action.what);
      if (send == nullptr || fixed_delay(*send).value_or(Duration()) > Duration()) return;
      if (goes_to_parent(*send)) return note_reply(chart_, *send, replies_);
      if (send->event != no_index && receivers_of(chart_, *send).empty()) return hear(send->event);
      hear_all();
    });
  }

  void enter(Index index, bool by_default = true) {
    const State& state = chart_.states[index];
    if (by_default) fire(state.initial);
    if (state.is_history())
      for (Index other = state.parent + 1; other < chart_.states[state.parent].end; ++other)
        if (!chart_.states[other].is_history()) enter(other);
    if (entered_[index]) return;
    entered_[index] = true;
    for (const ActionList& actions : state.on_entry) run(actions);
    if (!state.invokes.empty()) hear_all();
    if (state.kind == StateKind::parallel)
      for_each_child(chart_, index, [&](Index region) { enter(region); });
    for (Index own = state.first_transition; own < state.end_transition; ++own)
      if (is_prompt(own)) fire(own);
    if (state.kind != StateKind::final) return;
    replies_.finishes |= state.parent == 0;
    for (Index outer = state.parent; outer != 0; outer = chart_.states[outer].parent)
      hear(done_event(chart_, outer));
  }

  void take(Index index) {
    const Transition& transition = chart_.transitions[index];
    run(transition.actions);
    if (transition.targets.empty()) return;
    const Index domain = transition.is_default ? transition.source : structure_.domain(index);
    for (Index state = domain + 1; !transition.is_default && state < chart_.states[domain].end;
         ++state) {
      if (!is_within(chart_, state, transition.source) &&
          !chart_.contains(transition.source, state))
        continue;
      for (const ActionList& actions : chart_.states[state].on_exit) run(actions);
    }
    if (chart_.states[0].end_lane > chart_.states[transition.source].end_lane) poll();
    for (const Index target : transition.targets)
      for (Index state = target; !is_within(chart_, state, domain);
           state = chart_.states[state].parent)
        enter(state, state == target);
  }

  const ChartData& chart_;
  const Structure structure_;
  std::vector<bool> entered_;
  std::vector<bool> fired_;
  std::vector<bool> heard_;
  std::vector<Index> waiting_;
  bool polled_ = false;
  Replies replies_;
};

}  // namespace

Replies all_replies(const ChartData& child) {
  Replies replies;
  for_each_action(child, [&](const Action& action) {
    const auto* send = std::get_if<Send>(&action.what);
    if (send != nullptr && goes_to_parent(*send)) note_reply(child, *send, replies);
  });
  return replies;
}

Replies prompt_replies(const ChartData& child, std::optional<std::string_view> event) {
  return Ripples(child).follow(event);
}

// An invocation without an id is given its state's, with a dot and a number.
bool may_tell_end_of(const ChartData& chart, const Invoke& invoke, std::string_view descriptor) {
  const std::string name =
      join(invoke_done_prefix, invoke.id.empty() ? chart.states[invoke.state].name : invoke.id);
  return is_dotted_prefix(descriptor, name) ||
         (invoke.id.empty() && is_dotted_prefix(name, descriptor));
}

std::vector<Index> receivers_of(const ChartData& chart, const Send& send) {
  std::vector<Index> found;
  const std::string_view target = literal_text(send.target).value_or("");
  if (!target.starts_with("#_")) return found;
  for (Index index = 0; index < chart.invokes.size(); ++index) {
    const Invoke& invoke = chart.invokes[index];
    if (invoke.id.empty() ? target.substr(2).starts_with(chart.states[invoke.state].name + '.')
                          : target.substr(2) == invoke.id)
      found.push_back(index);
  }
  return found;
}

bool may_child_write(const ChartData& chart, std::string_view variable) {
  std::set<const ChartData*> seen;
  bool writes = false;
  for (std::vector parents{&chart}; !parents.empty() && !writes;) {
    const ChartData& parent = *parents.back();
    parents.pop_back();
    for (const Invoke& invoke : parent.invokes) {
      const ChartData* const child = invoke.chart;
      writes |= child == nullptr && is_scxml_invoke_type(literal_text(invoke.type).value_or(""));
      if (child == nullptr || !seen.insert(child).second) continue;
      parents.push_back(child);
      if (child->variable_names.find(variable) == no_index) continue;
      writes |= child->model != DataModel::game;
      for_each_write(*child, [&](const Variable& written, Place /*place*/) {
        writes |= written.name == variable;
      });
    }
  }
  return writes;
}

}  // namespace strata::detail::analysis::inline common
