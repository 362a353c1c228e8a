// Appendix D of SCXML, done naively over the tree model, with timers and game:consume.
#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "support/random_run.hpp"

namespace strata::test {

/// It shares nothing with the engine. It knows no buffer, modifier or Math.random().
class Reference {
 public:
  explicit Reference(const model::Tree& tree) : tree_(tree) {}

  /// As `apply_input` and then `take_outcome` for a machine.
  std::string apply(const Input& input) {
    if (!running_) {
      start();
    } else if (input.kind == Input::step) {
      step(input.number);
    } else if (input.kind == Input::send) {
      external_.push_back({input.name, input.number});
      take_external_events();
    } else {
      data_[input.name] = static_cast<int>(input.value().number());
    }
    subject_.trace.add("|");
    for (const std::size_t state : leaves()) subject_.trace.add(model::name_of(state));
    subject_.trace.add(data_["flag"] != 0 ? "| true" : "| false");
    for (const char* name : {"count", "spare", "speed", "fuel"})
      subject_.trace.add(std::to_string(data_[name]));
    return subject_.trace.take();
  }

 private:
  using States = std::set<std::size_t>;
  struct Message {
    std::string name;
    int damage = 0;
    std::size_t id = 0;
  };
  struct Move {
    std::size_t source;
    const model::Transition* transition;
  };
  struct Entrance {
    States states;
    States by_default;
    std::map<std::size_t, const model::Actions*> history_actions;
    std::size_t domain = 0;
  };

  const model::State& at(std::size_t state) const { return tree_.states[state]; }

  std::vector<std::size_t> leaves() const {
    std::vector<std::size_t> found;
    for (const std::size_t state : active_)
      if (at(state).children.empty()) found.push_back(state);
    return found;
  }

  void start() {
    data_ = {{"speed", 1}, {"fuel", model::full_tank}};
    active_ = {};
    history_ = {};
    ready_at_ = {};
    delayed_ = {};
    internal_ = external_ = {};
    running_ = true;
    model::Transition initial = at(0).initial;
    initial.internal = true;
    enter({{0, &initial}});
    come_to_rest();
    take_external_events();
  }

  /// A millisecond at a time, so that it needs no notion of the next timer.
  void step(int ms) {
    const int end = now_ + ms;
    settle();
    while (running_ && now_ < end) {
      ++now_;
      if (timed_transition_comes_due()) settle();
      while (running_ && !delayed_.empty() && delayed_.begin()->first == now_) {
        external_.push_back(delayed_.extract(delayed_.begin()).mapped());
        take_external_events();
      }
    }
  }

  bool timed_transition_comes_due() {
    for (const std::size_t state : active_)
      for (const model::Transition& transition : at(state).transitions)
        if (transition.events.empty() &&
            (entered_at_[state] + transition.after_ms == now_ || ready_at_[&transition] == now_ ||
             (transition.repeats && ends_period(state, transition))))
          return true;
    return false;
  }

  bool ends_period(std::size_t state, const model::Transition& transition) {
    return now_ > entered_at_[state] && (now_ - entered_at_[state]) % transition.after_ms == 0;
  }

  bool has_waited(std::size_t state, const model::Transition& transition) {
    if (!transition.repeats) return now_ >= entered_at_[state] + transition.after_ms;
    return ends_period(state, transition) && std::exchange(tried_at_[&transition], now_) != now_;
  }

  void settle() {
    come_to_rest();
    take_external_events();
  }

  void take_external_events() {
    while (running_ && !external_.empty()) {
      take_next(external_);
      come_to_rest();
    }
  }

  void take_next(std::deque<Message>& queue) {
    event_ = queue.front();
    queue.pop_front();
    microstep(select(event_.name));
  }

  void come_to_rest() {
    while (running_) {
      const std::vector<Move> moves = select("");
      if (moves.empty() && internal_.empty()) return;
      moves.empty() ? take_next(internal_) : microstep(moves);
    }
  }

  static bool matches(const model::Transition& transition, const std::string& event) {
    if (event.empty()) return transition.events.empty();
    return std::any_of(transition.events.begin(), transition.events.end(), [&](std::string prefix) {
      prefix.ends_with('*') ? prefix.pop_back() : prefix.push_back('.');
      return (event + '.').starts_with(prefix);
    });
  }

  const model::Transition* first_enabled(std::size_t state, const std::string& event) {
    for (const model::Transition& transition : at(state).transitions)
      if (matches(transition, event) && has_waited(state, transition) &&
          !spent_.contains(&transition) && now_ >= ready_at_[&transition] &&
          (!transition.burns_fuel || data_["fuel"] > 0) && holds(transition.guard))
        return &transition;
    return nullptr;
  }

  std::vector<Move> select(const std::string& event) {
    std::vector<Move> enabled;
    States examined;  // a second visit would repeat the guards' calls and add nothing
    for (const std::size_t leaf : leaves()) {
      for (std::size_t state = leaf; state != 0 && examined.insert(state).second;
           state = at(state).parent) {
        const model::Transition* const transition = first_enabled(state, event);
        if (transition == nullptr) continue;
        enabled.push_back({state, transition});
        if (transition->consume) return without_conflicts(enabled);
        break;
      }
    }
    return without_conflicts(enabled);
  }

  std::vector<Move> without_conflicts(const std::vector<Move>& enabled) const {
    std::vector<Move> kept;
    for (const Move& move : enabled) {
      const auto conflicts = [&](const Move& other) {
        return exit_set({move, other}).size() < exit_set({move}).size() + exit_set({other}).size();
      };
      const auto preempts = [&](const Move& other) {
        return conflicts(other) && !tree_.contains(other.source, move.source);
      };
      if (std::any_of(kept.begin(), kept.end(), preempts)) continue;
      std::erase_if(kept, conflicts);
      kept.push_back(move);
    }
    return kept;
  }

  std::vector<std::size_t> resolved(std::size_t history) const {
    return history_.contains(history) ? history_.at(history) : at(history).initial.targets;
  }

  States effective_targets(const model::Transition& transition) const {
    States targets;
    for (const std::size_t target : transition.targets)
      for (const std::size_t state :
           at(target).is_history() ? resolved(target) : std::vector{target})
        targets.insert(state);
    return targets;
  }

  std::size_t domain(const Move& move) const {
    const States targets = effective_targets(*move.transition);
    const auto encloses = [&](std::size_t state) {
      return at(state).kind == StateKind::compound &&
             std::all_of(targets.begin(), targets.end(),
                         [&](std::size_t t) { return tree_.contains(state, t); });
    };
    std::size_t state = move.transition->internal ? move.source : at(move.source).parent;
    while (!encloses(state)) state = at(state).parent;
    return state;
  }

  States exit_set(const std::vector<Move>& moves) const {
    States states;
    for (const Move& move : moves) {
      if (move.transition->targets.empty()) continue;
      const std::size_t above = domain(move);
      for (const std::size_t state : active_)
        if (tree_.contains(above, state)) states.insert(state);
    }
    return states;
  }

  bool fires_once(const Move& move) const {
    const model::Transition& transition = *move.transition;
    return transition.events.empty() && transition.after_ms != 0 && !transition.repeats &&
           transition.cooldown_ms == 0 &&
           (transition.targets.empty() ||
            (transition.internal && tree_.contains(move.source, transition.targets[0]) &&
             !tree_.contains(domain(move), move.source)));
  }

  void record(std::size_t history) {
    const std::size_t parent = at(history).parent;
    const bool deep = at(history).kind == StateKind::deep_history;
    history_[history].clear();
    for (const std::size_t state : active_)
      if (deep ? tree_.contains(parent, state) && at(state).children.empty()
               : at(state).parent == parent)
        history_[history].push_back(state);
  }

  void microstep(const std::vector<Move>& moves) {
    const States leaving = exit_set(moves);
    for (const std::size_t state : leaving)
      for (const std::size_t child : at(state).children)
        if (at(child).is_history()) record(child);
    for (const std::size_t state : std::vector(leaving.rbegin(), leaving.rend())) {
      run_exit(state);
      active_.erase(state);
    }
    for (const auto& [source, transition] : moves) {
      if (transition->cooldown_ms != 0) ready_at_[transition] = now_ + transition->cooldown_ms;
      if (fires_once({source, transition})) spent_.insert(transition);
      if (transition->burns_fuel) --data_["fuel"];
      run(transition->actions);
    }
    enter(moves);
  }

  void run_exit(std::size_t state) {
    subject_.trace.add('-' + model::name_of(state));
    run(at(state).on_exit);
  }

  void add_with_descendants(std::size_t state, Entrance& entrance) const {
    if (at(state).is_history()) {
      if (!history_.contains(state))
        entrance.history_actions[at(state).parent] = &at(state).initial.actions;
      add_below(at(state).parent, resolved(state), entrance);
      return;
    }
    entrance.states.insert(state);
    if (at(state).kind == StateKind::compound) {
      entrance.by_default.insert(state);
      add_below(state, at(state).initial.targets, entrance);
    }
    add_missing_regions(state, entrance);
  }

  void add_below(std::size_t ancestor, const std::vector<std::size_t>& targets,
                 Entrance& entrance) const {
    for (const std::size_t target : targets) add_with_descendants(target, entrance);
    for (const std::size_t target : targets) add_ancestors(target, ancestor, entrance);
  }

  /// The standard does not stop at the domain, and so would enter states that were never exited
  /// on a transition to a history from inside its parent.
  void add_ancestors(std::size_t state, std::size_t ancestor, Entrance& entrance) const {
    for (state = at(state).parent; state != ancestor && state != entrance.domain;
         state = at(state).parent) {
      entrance.states.insert(state);
      add_missing_regions(state, entrance);
    }
  }

  void add_missing_regions(std::size_t state, Entrance& entrance) const {
    if (at(state).kind != StateKind::parallel) return;
    for (const std::size_t region : at(state).children) {
      const auto inside = [&](std::size_t other) { return tree_.contains(region, other); };
      if (!at(region).is_history() &&
          std::none_of(entrance.states.begin(), entrance.states.end(), inside))
        add_with_descendants(region, entrance);
    }
  }

  void enter(const std::vector<Move>& moves) {
    Entrance entrance;
    for (const Move& move : moves) {
      entrance.domain = move.transition->targets.empty() ? 0 : domain(move);
      for (const std::size_t target : move.transition->targets)
        add_with_descendants(target, entrance);
      for (const std::size_t target : effective_targets(*move.transition))
        add_ancestors(target, entrance.domain, entrance);
    }
    for (const std::size_t state : entrance.states) {
      active_.insert(state);
      entered_at_[state] = now_;
      for (const model::Transition& transition : at(state).transitions) spent_.erase(&transition);
      run(at(state).on_entry);
      subject_.trace.add('+' + model::name_of(state));
      if (entrance.by_default.contains(state)) run(at(state).initial.actions);
      if (entrance.history_actions.contains(state)) run(*entrance.history_actions[state]);
      if (at(state).kind == StateKind::final) finish(state);
    }
  }

  void finish(std::size_t final) {
    const std::size_t parent = at(final).parent;
    if (parent == 0) {
      running_ = false;
      run_exit(final);
      return;
    }
    internal_.push_back({"done.state." + model::name_of(parent)});
    for (std::size_t above = at(parent).parent;
         at(above).kind == StateKind::parallel && is_done(above); above = at(above).parent)
      internal_.push_back({"done.state." + model::name_of(above)});
  }

  bool is_done(std::size_t state) const {
    const std::vector<std::size_t>& children = at(state).children;
    if (at(state).kind == StateKind::parallel)
      return std::all_of(children.begin(), children.end(), [&](std::size_t child) {
        return at(child).is_history() || is_done(child);
      });
    return std::any_of(children.begin(), children.end(), [&](std::size_t child) {
      return at(child).kind == StateKind::final && active_.contains(child);
    });
  }

  bool holds(model::Guard guard) {
    const int number = static_cast<int>(guard.number);
    switch (guard.kind) {
      case model::Guard::flag:
        return data_["flag"] != 0;
      case model::Guard::not_flag:
        return data_["flag"] == 0;
      case model::Guard::count_below:
        return data_["count"] < number;
      case model::Guard::spare_is:
        return data_["spare"] == number;
      case model::Guard::in:
        return active_.contains(guard.number);
      case model::Guard::ask:
        return subject_.ask(guard.number);
      case model::Guard::damage_above:
        return event_.damage > number;
      default:
        return true;
    }
  }

  void run(const model::Actions& actions) {
    for (const model::Action& action : actions)
      if (holds(action.only_if)) run(action);
  }

  void run(const model::Action& action) {
    const int number = static_cast<int>(action.number);
    switch (action.kind) {
      case model::Action::mark:
        subject_.mark(action.number);
        break;
      case model::Action::toggle:
        data_["flag"] = 1 - data_["flag"];
        break;
      case model::Action::add_count:
        data_["count"] = (data_["count"] + number) % 5;
        break;
      case model::Action::add_spare:
        data_["spare"] = (data_["spare"] + number) % 3;
        break;
      case model::Action::take_damage:
        data_["count"] = event_.damage;
        break;
      case model::Action::cancel:
        std::erase_if(delayed_,
                      [&](const auto& entry) { return entry.second.id == action.number; });
        break;
      default:
        post(action);
    }
  }

  void post(const model::Action& action) {
    if (data_["fuel"] <= 0) return;
    --data_["fuel"];
    const Message message{action.event, data_["count"], action.number};
    if (action.delay_ms != 0) {
      delayed_.emplace(now_ + action.delay_ms, message);
    } else {
      (action.kind == model::Action::raise ? internal_ : external_).push_back(message);
    }
  }

  const model::Tree& tree_;
  Subject subject_;
  bool running_ = false;
  int now_ = 0;
  States active_;
  Message event_;
  std::map<std::string, int> data_;
  std::map<std::size_t, std::vector<std::size_t>> history_;
  std::map<std::size_t, int> entered_at_;
  std::map<const model::Transition*, int> ready_at_;
  std::map<const model::Transition*, int> tried_at_;
  std::set<const model::Transition*> spent_;
  std::multimap<int, Message> delayed_;
  std::deque<Message> internal_;
  std::deque<Message> external_;
};

}  // namespace strata::test
