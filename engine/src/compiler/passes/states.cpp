#include "compiler/passes/states.hpp"

#include <map>
#include <unordered_set>

#include "compiler/expr/scopes.hpp"
#include "compiler/passes/attributes.hpp"
#include "compiler/passes/declarations.hpp"

namespace strata::detail::inline compiler::inline passes {
namespace {

bool is_state(Tag tag) { return tag == Tag::state || tag == Tag::parallel || tag == Tag::final; }

class StatePass {
 public:
  StatePass(UseReader& uses, ChartData& chart, LoadReport& report)
      : uses_(uses), chart_(chart), report_(report) {}

  ChartElements run(const Element& scxml) {
    add(scxml, no_index);
    name_states();
    return std::move(elements_);
  }

 private:
  void add(const Element& element, Index parent) {
    if (chart_.states.size() > limits::states)
      return report_.halt(element.place, limits::states, "states");
    if (depth_ == limits::nesting)
      return report_.halt(element.place, limits::nesting, "levels of nested states");
    const auto index = static_cast<Index>(chart_.states.size());
    chart_.states.emplace_back();
    elements_.states.push_back(&element);
    ++depth_;
    const bool has_states = add_children(element, index);
    --depth_;
    State& state = chart_.states[index];
    state.kind = kind_of(element, has_states);
    if (!state.is_leaf()) ++elements_.transition_count;
    state.parent = parent;
    state.end = static_cast<Index>(chart_.states.size());
    state.place = element.place;
    state.behaviour = element.word("game:behaviour").text;
    state.resumes = read_choice(element, "game:timers", {"restart", "resume"}, report_) == 1;
  }

  // Of a state, or of the <scxml> that it uses. Returns whether there are child states.
  bool add_children(const Element& element, Index index) {
    bool has_states = false;
    for (const Element& child : element.children) {
      if (report_.halted()) break;
      has_states |= is_state(child.tag);
      if (is_state(child.tag) || child.tag == Tag::history) add(child, index);
      if (child.tag == Tag::transition) ++elements_.transition_count;
      if (child.tag == Tag::modify) elements_.modifiers.push_back({&child, index});
      if (child.tag != Tag::datamodel) continue;
      for (const Element& declaration : child.children)
        elements_.declarations.push_back({&declaration, index});
    }
    if (element.tag == Tag::scxml && !has_states && !report_.halted())
      report_.error(element.place, "no-states", "a chart needs at least one <state>");
    const Element* const use = element.tag == Tag::state ? element.child(Tag::use) : nullptr;
    const Element* const root = use != nullptr ? uses_.read(element, index) : nullptr;
    if (root == nullptr) return has_states;
    elements_.uses[index] = {use, root};
    return add_children(*root, index);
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
      std::string& name = chart_.states[index].name = id_prefix(chart_, element.place);
      name += id.text.empty() ? made_up_name(element) : id.text;
      const Index first = chart_.state_names.find(name);
      if (!id.text.empty() && check_name({name, id.place}, "a state", report_) && first != no_index)
        report_duplicate(id, "a state", chart_.states[first].place, chart_, report_);
      chart_.state_names.add(chart_.states[index].name);
    }
  }

  // "_final1", unless the chart uses that.
  std::string made_up_name(const Element& element) {
    if (written_ids_.empty())
      for (const Element* state : elements_.states) written_ids_.insert(state->word("id").text);
    for (;;) {
      std::string name = join("_", element.name.local(),
                              std::to_string(++made_up_[use_at(chart_, element.place)]));
      if (!written_ids_.contains(name)) return name;
    }
  }

  UseReader& uses_;
  ChartData& chart_;
  LoadReport& report_;
  ChartElements elements_;
  std::unordered_set<std::string_view> written_ids_;
  std::map<Index, std::size_t> made_up_;  // by use
  std::size_t depth_ = 0;
};

}  // namespace

ChartElements add_states(const Element& scxml, UseReader& uses, ChartData& chart,
                         LoadReport& report) {
  return StatePass(uses, chart, report).run(scxml);
}

}  // namespace strata::detail::inline compiler::inline passes
