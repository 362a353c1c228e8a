// Seeded random charts that are legal and always come to rest. random_run.hpp drives them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "support/chart_model.hpp"
#include "support/dice.hpp"

namespace strata::test {

/// What a random chart may use, unless switched off: `Features{.buffer = false}`.
struct Features {
  std::size_t states = 16;  // charts average about one and a half times as many
  bool parallel = true;
  bool history = true;
  bool finals = true;
  bool multi_target = true;
  bool internal = true;
  bool targetless = true;
  bool eventless = true;
  bool wildcards = true;
  bool variable_guards = true;
  bool in_guards = true;
  bool function_guards = true;  // `ask(n)`, whose answer depends on how often it was called
  bool raise = true;
  bool assign = true;
  bool payloads = true;
  bool send = true;   // with and without a delay, and <cancel>
  bool after = true;  // and game:every
  bool cooldown = true;
  bool buffer = true;
  bool consume = true;
  bool modify = true;
  bool random = true;
  /// Favours what chance seldom builds: regions that all finish, and histories targeted from
  /// inside.
  bool corners = false;
  // These are off unless asked for, as the reference interpreter does not know them.
  bool invoke = false;  // a smaller random chart, which shares `flag` and `count` if they are bound
  bool exact = false;   // `model::exact_data`
  bool elapsed = false;  // guards that read Elapsed()
  bool typed = false;    // `model::typed_data`, with game:to
  bool resume = false;   // histories that resume timers, and go_to among the inputs
};

inline constexpr Features every_feature{
    .invoke = true, .exact = true, .elapsed = true, .typed = true, .resume = true};

struct RandomChart {
  model::Tree tree;
  std::string xml;
};

namespace model {

inline std::vector<std::string> plain_events() { return {"a", "a.x", "a.x.y", "ab", "b", "c"}; }

class Generator {
 public:
  Generator(std::uint64_t seed, const Features& features) : dice_(seed), use_(features) {}

  Tree generate() && {
    grow(0, StateKind::compound, use_.states);
    for (std::size_t state = 0; state < tree_.states.size(); ++state) furnish(state);
    if (use_.payloads || use_.buffer) declare_events();
    if (use_.exact) tree_.declarations += exact_data;
    if (use_.typed) tree_.declarations += typed_data;
    return std::move(tree_);
  }

 private:
  bool maybe(bool allowed, std::size_t odds) { return allowed && dice_.one_in(odds); }
  int some_ms() { return dice_.pick<int>({10, 20, 30, 50, 70, 130}); }

  /// Adds a state with about `size` descendants.
  void grow(std::size_t parent, StateKind kind, std::size_t size) {
    const std::size_t self = tree_.states.size();
    tree_.states.push_back({.kind = kind, .parent = parent});
    if (self != 0) tree_.states[parent].children.push_back(self);
    if (size > 0) {
      const std::size_t count = 2 + dice_.below(size > 5 ? 3 : 2);
      for (std::size_t child = 0; child < count; ++child) {
        while (maybe(use_.history && self != 0, 7))
          grow(self, dice_.one_in(2) ? StateKind::deep_history : StateKind::shallow_history, 0);
        grow_child(self, dice_.below(2 * size / count + 1), child == 0);
      }
      if (use_.corners && self != 0) add_corner(self);
    }
    tree_.states[self].end = tree_.states.size();
  }

  void add_corner(std::size_t state) {
    const bool is_region = tree_.states[tree_.states[state].parent].kind == StateKind::parallel;
    if (is_region && tree_.states[state].kind == StateKind::compound)
      grow(state, StateKind::final, 0);
    if (dice_.one_in(2)) grow(state, StateKind::deep_history, 0);
  }

  /// A final state beside `source`, or a history state of its grandparent, if there is either.
  void aim_at_corner(std::size_t source, Transition& made) {
    const std::size_t parent = tree_.states[source].parent;
    const auto corners = states_in(1, tree_.states.size(), [&](const State& s) {
      return s.is_history() ? s.parent == tree_.states[parent].parent
                            : s.kind == StateKind::final && s.parent == parent;
    });
    if (!corners.empty()) made.targets = {dice_.pick(corners)};
  }

  void grow_child(std::size_t parent, std::size_t size, bool first) {
    const bool is_region = tree_.states[parent].kind == StateKind::parallel;
    if (size >= 3 || (is_region && (size > 0 || use_.corners))) {
      const bool parallel = maybe(use_.parallel && size >= 3, is_region ? 5 : 2);
      grow(parent, parallel ? StateKind::parallel : StateKind::compound, size > 1 ? size - 1 : 1);
    } else {
      const bool final = maybe(use_.finals && !is_region && !first, parent == 0 ? 6 : 3);
      grow(parent, final ? StateKind::final : StateKind::atomic, 0);
    }
  }

  template <class Test>
  std::vector<std::size_t> states_in(std::size_t first, std::size_t end, Test test) const {
    std::vector<std::size_t> found;
    for (std::size_t state = first; state < end; ++state)
      if (test(tree_.states[state])) found.push_back(state);
    return found;
  }

  std::size_t one_state(std::size_t first, std::size_t end, bool history_too) {
    return dice_.pick(
        states_in(first, end, [&](const State& s) { return history_too || !s.is_history(); }));
  }

  /// One descendant of `scope`, or one state in each of several regions of a parallel state.
  std::vector<std::size_t> targets_below(std::size_t scope, bool history_too) {
    const std::size_t end = tree_.states[scope].end;
    const auto parallels =
        states_in(scope, end, [](const State& s) { return s.kind == StateKind::parallel; });
    if (!maybe(use_.multi_target && !parallels.empty(), 5))
      return {one_state(scope + 1, end, history_too)};
    std::vector<std::size_t> targets;
    for (const std::size_t region : tree_.states[dice_.pick(parallels)].children) {
      if (tree_.states[region].is_history() || (targets.size() >= 2 && dice_.one_in(2))) continue;
      const std::size_t target = one_state(region, tree_.states[region].end, history_too);
      targets.insert(dice_.one_in(2) ? targets.begin() : targets.end(), target);
    }
    return targets;
  }

  Guard guard(bool has_payload) {
    std::vector<Guard::Kind> kinds{Guard::always};
    if (use_.variable_guards)
      kinds.insert(kinds.end(),
                   {Guard::flag, Guard::not_flag, Guard::count_below, Guard::spare_is});
    if (use_.in_guards) kinds.insert(kinds.end(), 2, Guard::in);
    if (use_.function_guards) kinds.insert(kinds.end(), 2, Guard::ask);
    if (has_payload) kinds.insert(kinds.end(), 4, Guard::damage_above);
    if (use_.modify) kinds.push_back(Guard::fast);
    if (use_.random) kinds.push_back(Guard::chance);
    if (use_.exact) kinds.insert(kinds.end(), {Guard::loud, Guard::same_id});
    if (use_.elapsed) kinds.push_back(Guard::lasted);
    if (use_.typed) kinds.insert(kinds.end(), 3, Guard::typed);
    const Guard::Kind kind = dice_.pick(kinds);
    if (kind == Guard::in || kind == Guard::lasted)
      return {kind, one_state(1, tree_.states.size(), false)};
    return {kind, kind == Guard::ask || kind == Guard::typed ? ++serial_ : 1 + dice_.below(2)};
  }

  Action action(bool has_payload) {
    std::vector<Action::Kind> kinds{Action::mark, Action::mark};
    if (use_.assign)
      kinds.insert(kinds.end(), {Action::toggle, Action::add_count, Action::add_spare});
    if (has_payload) kinds.insert(kinds.end(), 3, Action::take_damage);
    if (use_.random) kinds.push_back(Action::roll);
    if (use_.exact) kinds.insert(kinds.end(), {Action::set_volume, Action::set_id});
    if (use_.raise) kinds.insert(kinds.end(), 2, Action::raise);
    if (use_.send) kinds.insert(kinds.end(), {Action::send, Action::send, Action::cancel});
    if (use_.typed) kinds.insert(kinds.end(), 5, Action::typed);
    Action made{.kind = dice_.pick(kinds), .number = ++serial_};
    if (dice_.one_in(4)) made.only_if = guard(has_payload);
    made.event = dice_.pick(plain_events());
    if (made.kind == Action::cancel && sends_.empty()) made.kind = Action::mark;
    if (made.kind == Action::cancel) made.number = dice_.pick(sends_);
    if (made.kind == Action::send) {
      sends_.push_back(made.number);
      if (maybe(use_.payloads, 4)) made.event = "hit";
      if (!dice_.one_in(4)) made.delay_ms = some_ms();
    }
    return made;
  }

  Actions actions(std::size_t odds, bool has_payload = false) {
    Actions block;
    while (dice_.one_in(odds)) block.push_back(action(has_payload));
    return block;
  }

  /// Sets what triggers a transition, and whether it could repeat without end.
  void trigger(Transition& made) {
    const auto finishing = states_in(1, tree_.states.size(), [](const State& s) {
      return s.kind == StateKind::final && s.parent != 0;
    });
    if (maybe(use_.after, 5)) made.after_ms = some_ms();
    if (made.after_ms != 0 ? !dice_.one_in(4) : maybe(use_.eventless, 8)) {
      made.repeats = maybe(made.after_ms != 0, 3);
      made.burns_fuel = made.after_ms == 0 || made.internal || made.targets.empty();
    } else if (maybe(use_.wildcards, 6)) {
      made.events = {dice_.pick<std::string>({"*", "a.*", "a.x.*"})};
      made.burns_fuel = made.events[0] == "*";
    } else if (maybe(!finishing.empty(), 8)) {
      const std::size_t done = tree_.states[dice_.pick(finishing)].parent;
      made.events = {dice_.one_in(3) ? "done.state" : "done.state." + name_of(done)};
      made.burns_fuel = true;
    } else if (maybe(use_.payloads, 6)) {
      made.events = {"hit"};
    } else {
      do made.events.push_back(dice_.pick(plain_events()));
      while (dice_.one_in(5));
    }
  }

  Transition transition(std::size_t source) {
    Transition made;
    const bool is_leaf = tree_.states[source].children.empty();
    made.internal = maybe(use_.internal, is_leaf ? 12 : 3);
    if (!maybe(use_.targetless, 7)) {
      std::size_t scope = made.internal && !is_leaf ? source : tree_.states[source].parent;
      while (dice_.one_in(3)) scope = tree_.states[scope].parent;
      made.targets = targets_below(scope, true);
    }
    if (maybe(use_.corners, 2)) aim_at_corner(source, made);
    trigger(made);
    const bool has_payload = made.events == std::vector<std::string>{"hit"};
    if (dice_.one_in(2)) made.guard = guard(has_payload);
    made.actions = actions(2, has_payload);
    made.consume = maybe(use_.consume && !made.events.empty(), 6);
    if (maybe(use_.cooldown, 6)) made.cooldown_ms = some_ms();
    if (maybe(use_.random, 3))
      made.weight = dice_.pick<std::string>({"1", "2.5", "count", "flag ? 3 : 0"});
    return made;
  }

  void furnish(std::size_t index) {
    State& state = tree_.states[index];
    if (state.kind == StateKind::shallow_history) {
      state.initial.targets = {dice_.pick(states_in(1, tree_.states.size(), [&](const State& s) {
        return s.parent == state.parent && !s.is_history();
      }))};
    } else if (state.kind == StateKind::deep_history) {
      state.initial.targets = targets_below(state.parent, false);
    } else if (index == 0) {
      state.initial.targets = {dice_.one_in(2) ? 1 : one_state(1, tree_.states[1].end, true)};
      return;
    } else if (state.kind == StateKind::compound) {
      state.initial.targets = targets_below(index, true);
    }
    if (!state.initial.targets.empty()) state.initial.actions = actions(3);
    state.resumes = maybe(use_.resume && state.is_history(), 2);
    if (state.is_history()) return;
    state.on_entry = actions(3);
    state.on_exit = actions(4);
    if (state.kind == StateKind::final) return;
    if (maybe(use_.modify, 4))
      state.modifier = dice_.pick<std::string>(
          {R"( scale="1.7")", R"( add="0.3")", R"( add="count" scale="0.9")", R"( set="2.1")"});
    if (maybe(use_.invoke, 6)) {
      Features smaller = use_;
      smaller.states = 4;
      smaller.invoke = dice_.one_in(4);
      state.invoked = to_xml(Generator(dice_.below(1U << 30), smaller).generate());
    }
    if (use_.corners && state.kind == StateKind::parallel)
      state.transitions.push_back(
          {.events = {"done.state." + name_of(index)}, .actions = {{.number = ++serial_}}});
    for (std::size_t count = 1 + dice_.below(3); count > 0; --count)
      state.transitions.push_back(transition(index));
  }

  void declare_events() {
    std::vector<std::string> names = plain_events();
    if (use_.payloads) names.emplace_back("hit");
    for (const std::string& name : names) {
      const int buffer_ms = maybe(use_.buffer, 3) ? some_ms() : 0;
      tree_.declarations +=
          element("game:event", attribute("name", name) +
                                    attribute("params", name == "hit" ? "damage:int" : "") +
                                    attribute("buffer", ms_text(buffer_ms)));
    }
  }

  Dice dice_;
  Features use_;
  Tree tree_;
  std::size_t serial_ = 0;
  std::vector<std::size_t> sends_;
};

}  // namespace model

inline RandomChart random_chart(std::uint64_t seed, const Features& features = {}) {
  RandomChart chart{model::Generator(seed, features).generate(), {}};
  chart.xml = model::to_xml(chart.tree);
  return chart;
}

}  // namespace strata::test
