#include "compiler/passes/transitions.hpp"

#include <algorithm>
#include <array>

#include "base/assert.hpp"
#include "compiler/passes/attributes.hpp"
#include "compiler/passes/declarations.hpp"

namespace strata::detail::inline compiler::inline passes {
namespace {

/// The attributes that say when a transition is taken.
constexpr std::array<std::string_view, 8> triggers = {
    "event",      "cond",           "game:after",    "game:afterexpr",
    "game:every", "game:everyexpr", "game:cooldown", "game:cooldownexpr"};

class TransitionPass {
 public:
  TransitionPass(ChartElements& elements, ChartData& chart, LoadReport& report)
      : elements_(elements), chart_(chart), states_(chart.states), report_(report) {}

  void run() {
    STRATA_ASSERT(elements_.states.size() == states_.size());
    STRATA_ASSERT(!chart_.events.empty() && chart_.transitions.empty());
    chart_.transitions.reserve(elements_.transition_count);
    for (Index state = 0; state < states_.size(); ++state) {
      states_[state].first_transition = count();
      for (const Element& child : elements_.states[state]->children) {
        if (report_.halted()) return;
        if (child.tag == Tag::transition && !states_[state].is_history()) add_written(child, state);
      }
      states_[state].end_transition = count();
    }
    for (Index state = 0; state < states_.size(); ++state) {
      if (states_[state].is_history())
        add_history_default(state);
      else
        add_initial(state);
    }
    for (Index state = 0; state < states_.size(); ++state)
      if (states_[state].is_history()) check_history_chain(state);
  }

 private:
  Index count() const { return static_cast<Index>(chart_.transitions.size()); }
  std::string name_of(Index state) const {
    return state == 0 ? "<scxml>" : quote(states_[state].name);
  }

  Transition& add(const Element* element, Index source) {
    STRATA_ASSERT(count() < elements_.transition_count);
    elements_.transitions.push_back(element);
    Transition& transition = chart_.transitions.emplace_back();
    transition.source = source;
    transition.place = element != nullptr ? element->place : states_[source].place;
    return transition;
  }

  void add_default(const Element* element, Index source, std::vector<Index> targets) {
    STRATA_ASSERT(states_[source].initial == no_index);
    states_[source].initial = count();
    Transition& transition = add(element, source);
    transition.is_default = true;
    transition.targets = std::move(targets);
  }

  void add_written(const Element& element, Index source) {
    Transition& transition = add(&element, source);
    transition.internal = read_choice(element, "type", {"external", "internal"}, report_) == 1;
    transition.consume = read_flag(element, "game:consume", report_);
    transition.targets = read_targets(element, "target");
    for (const Word descriptor : read_words(element, "event", report_)) {
      const Word name = descriptor_name(descriptor);
      if (name.text.find_first_of("*,") != std::string_view::npos)
        report_.warning(name.place, "bad-descriptor",
                        join(quote(descriptor.text), " matches only an event of that very name; ",
                             "separate events with spaces, and write 'hit.*' for all below 'hit'"));
      if (name.text.empty() || check_name(name, "an event", report_))
        transition.events.push_back(intern_event(name, chart_, report_));
    }
    const auto has = [&](std::string_view key) { return element.filled(key) != nullptr; };
    if (!has("target") && std::none_of(triggers.begin(), triggers.end(), has))
      report_.warning(
          element.place, "nonstandard",
          "a <transition> with no 'event', 'cond' or 'target' is always enabled, so the "
          "chart cannot rest in its state; give it one, or remove it");
  }

  // With `within`, the targets must be its descendants, or else there is an error of `code`.
  std::vector<Index> read_targets(const Element& element, std::string_view key,
                                  Index within = no_index, std::string_view code = {}) {
    std::vector<Index> targets;
    for (const Word name : read_words(element, key, report_)) {
      const Index target = find_state(chart_, name, "unknown-target", report_);
      if (target == no_index) continue;
      if (within == no_index || chart_.contains(within, target))
        targets.push_back(target);
      else
        report_.error(name.place, code,
                      join(quote(name.text), " is not inside ", name_of(within),
                           ", so it cannot be entered by default there"));
    }
    if (targets.size() > 1) check_together(targets, element.word(key).place);
    return targets;
  }

  // In document order, it is enough that each target can be active together with the next.
  void check_together(std::vector<Index> targets, Place place) {
    const auto subtree = [&](Index state) {
      return states_[state].is_history() ? states_[state].parent : state;
    };
    std::stable_sort(targets.begin(), targets.end(),
                     [&](Index a, Index b) { return subtree(a) < subtree(b); });
    for (std::size_t at = 1; at < targets.size(); ++at) {
      const Index first = subtree(targets[at - 1]);
      const Index second = subtree(targets[at]);
      Index common = first;
      while (common != second && !chart_.contains(common, second)) common = states_[common].parent;
      if (common != first && states_[common].kind == StateKind::parallel) continue;
      return report_.error(place, "incompatible-targets",
                           join(name_of(targets[at - 1]), " and ", name_of(targets[at]),
                                common == first ? " overlap" : " cannot be active together",
                                "; several targets must lie in different regions of a <parallel>"));
    }
  }

  // The <transition> of an <initial> or a <history>.
  void add_written_default(const Element& holder, Index source, Index within,
                           std::string_view code) {
    const Element* transition = holder.child(Tag::transition);
    for (const Element& child : holder.children)
      if (child.tag == Tag::transition && &child != transition)
        report_.error(child.place, code, join(holder.label(), " can have only one <transition>"));
    if (transition == nullptr || transition->filled("target") == nullptr)
      return report_.error(transition == nullptr ? holder.place : transition->place, code,
                           join(holder.label(), " needs a <transition> with a 'target'"));
    const auto refuse = [&](std::string_view key) {
      if (const Text* value = transition->filled(key))
        report_.error(value->place(), code,
                      join("the transition of ", holder.label(),
                           " is always taken at once, so it cannot have '", key, "'"));
    };
    std::for_each(triggers.begin(), triggers.end(), refuse);
    refuse("game:weight");
    refuse("game:consume");
    if (source == 0 && !transition->children.empty())
      report_.error(transition->children.front().place, code,
                    "<scxml> is never entered, so the actions of its <initial> would not run; "
                    "move them to an <onentry>");
    add_default(transition, source, read_targets(*transition, "target", within, code));
  }

  void add_initial(Index state) {
    const Element* const used = elements_.used_by(state);
    const Element& element = used != nullptr ? *used : *elements_.states[state];
    const Text* attribute = element.filled("initial");
    const Element* child = element.child(Tag::initial);
    const bool is_compound = states_[state].kind == StateKind::compound;
    if (attribute == nullptr && child == nullptr) {
      if (is_compound) add_default(nullptr, state, default_children(state));
    } else if (!is_compound) {
      if (element.tag == Tag::state)
        report_.error(child != nullptr ? child->place : attribute->place(), "bad-initial",
                      join(name_of(state), " has no child states, so none can be its initial one"));
    } else if (child == nullptr) {
      add_default(nullptr, state, read_targets(element, "initial", state, "bad-initial"));
    } else {
      if (attribute != nullptr)
        report_.error(child->place, "bad-initial",
                      join(name_of(state), " takes 'initial' or <initial>, not both"));
      add_written_default(*child, state, state, "bad-initial");
    }
  }

  // The first child state, or every one of a <parallel>.
  std::vector<Index> default_children(Index parent) {
    std::vector<Index> children;
    for (Index child = parent + 1; child < states_[parent].end; child = states_[child].end) {
      if (!report_.spend(states_[parent].place)) break;
      if (states_[child].is_history()) continue;
      children.push_back(child);
      if (states_[parent].kind != StateKind::parallel) break;
    }
    return children;
  }

  // The history child of `parent` that the default transition of `state` leads to, if any.
  Index next_history(Index state, Index parent) const {
    if (states_[state].initial == no_index) return no_index;
    const std::vector<Index>& targets = chart_.transitions[states_[state].initial].targets;
    const bool found = targets.size() == 1 && states_[targets[0]].is_history() &&
                       states_[targets[0]].parent == parent;
    return found ? targets[0] : no_index;
  }

  void add_history_default(Index history) {
    const Element& element = *elements_.states[history];
    const Index parent = states_[history].parent;
    if (states_[parent].is_leaf())
      return report_.error(element.place, "bad-history",
                           join(name_of(parent), " has no child states for a history to remember"));
    if (element.child(Tag::transition) != nullptr)
      return add_written_default(element, history, parent, "bad-history");

    report_.warning(element.place, "history-without-default",
                    join("history ", name_of(history), " has no default <transition>, so at first ",
                         "it enters the initial state of ", name_of(parent)));
    const Index initial = states_[parent].initial;
    std::vector<Index> targets = initial == no_index || next_history(parent, parent) != no_index
                                     ? default_children(parent)
                                     : chart_.transitions[initial].targets;
    if (report_.spend(element.place, targets.size()))
      add_default(nullptr, history, std::move(targets));
  }

  // Defaults lead inwards, so only siblings can form a cycle.
  void check_history_chain(Index history) {
    const Place place = states_[history].place;
    Index state = history;
    for (std::size_t length = 0; length < limits::history_chain; ++length) {
      state = next_history(state, states_[history].parent);
      if (state == no_index) return;
      if (state == history)
        return report_.error(place, "bad-history",
                             join("the default of history ", name_of(history),
                                  " leads back to it; let it target a state"));
    }
    report_.exceeded(place, limits::history_chain, "histories that default to one another");
  }

  ChartElements& elements_;
  ChartData& chart_;
  std::vector<State>& states_;
  LoadReport& report_;
};

}  // namespace

void add_transitions(ChartElements& elements, ChartData& chart, LoadReport& report) {
  TransitionPass(elements, chart, report).run();
}

}  // namespace strata::detail::inline compiler::inline passes
