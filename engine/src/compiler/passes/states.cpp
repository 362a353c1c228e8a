#include "compiler/passes/states.hpp"

#include <unordered_set>

#include "compiler/passes/attributes.hpp"
#include "compiler/passes/declarations.hpp"

namespace strata::detail::inline compiler::inline passes {
namespace {

bool is_state(Tag tag) { return tag == Tag::state || tag == Tag::parallel || tag == Tag::final; }

class StatePass {
 public:
  StatePass(ChartData& chart, LoadReport& report) : chart_(chart), report_(report) {}

  ChartElements run(const Element& scxml) {
    add(scxml, no_index);
    name_states();
    return std::move(elements_);
  }

 private:
  void add(const Element& element, Index parent) {
    if (chart_.states.size() > limits::states)
      return report_.halt(element.place, limits::states, "states");
    const auto index = static_cast<Index>(chart_.states.size());
    chart_.states.emplace_back();
    elements_.states.push_back(&element);
    bool has_states = false;
    for (const Element& child : element.children) {
      has_states |= is_state(child.tag);
      if (is_state(child.tag) || child.tag == Tag::history) add(child, index);
      if (child.tag == Tag::transition) ++elements_.transition_count;
      if (child.tag == Tag::modify) elements_.modifiers.push_back({&child, index});
      if (child.tag != Tag::datamodel) continue;
      for (const Element& declaration : child.children)
        elements_.declarations.push_back({&declaration, index});
    }
    State& state = chart_.states[index];
    state.kind = kind_of(element, has_states);
    if (!state.is_leaf()) ++elements_.transition_count;
    state.parent = parent;
    state.end = static_cast<Index>(chart_.states.size());
    state.place = element.place;
    state.behaviour = element.word("game:behaviour").text;
    if (index == 0 && !has_states)
      report_.error(element.place, "no-states", "a chart needs at least one <state>");
  }

  StateKind kind_of(const Element& element, bool has_states) {
    if (element.tag == Tag::history)
      return read_choice(element, "type", {"shallow", "deep"}, report_) == 1
                 ? StateKind::deep_history
                 : StateKind::shallow_history;
    if (element.tag == Tag::final) return StateKind::final;
    if (!has_states) return StateKind::atomic;
    return element.tag == Tag::parallel ? StateKind::parallel : StateKind::compound;
  }

  void name_states() {
    chart_.state_names.add("");
    for (std::size_t index = 1; index < chart_.states.size(); ++index) {
      const Element& element = *elements_.states[index];
      const Word id = element.word("id");
      const Index first = chart_.state_names.find(id.text);
      if (!id.text.empty() && check_name(id, "a state", report_) && first != no_index)
        report_duplicate(id, "a state", chart_.states[first].place, chart_, report_);
      chart_.states[index].name = id.text.empty() ? made_up_name(element) : std::string(id.text);
      chart_.state_names.add(chart_.states[index].name);
    }
  }

  // "_final1", unless the chart uses that.
  std::string made_up_name(const Element& element) {
    if (written_ids_.empty())
      for (const Element* state : elements_.states) written_ids_.insert(state->word("id").text);
    for (;;) {
      std::string name = join("_", element.name.local(), std::to_string(++made_up_));
      if (!written_ids_.contains(name)) return name;
    }
  }

  ChartData& chart_;
  LoadReport& report_;
  ChartElements elements_;
  std::unordered_set<std::string_view> written_ids_;
  std::size_t made_up_ = 0;
};

}  // namespace

ChartElements add_states(const Element& scxml, ChartData& chart, LoadReport& report) {
  return StatePass(chart, report).run(scxml);
}

}  // namespace strata::detail::inline compiler::inline passes
