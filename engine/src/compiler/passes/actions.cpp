#include "compiler/passes/actions.hpp"

#include <iterator>

#include "compiler/expr/names.hpp"
#include "compiler/expr/scopes.hpp"
#include "compiler/expr/typing.hpp"
#include "compiler/expr/vectors.hpp"
#include "compiler/passes/declarations.hpp"
#include "compiler/passes/messages.hpp"
#include "compiler/passes/summary.hpp"
#include "compiler/xml/writer.hpp"

namespace strata::detail::inline compiler::inline passes {
namespace {

void compile_script(Unit& unit, const Element& element, const Scope& scope, ActionList& actions) {
  if (element.filled("src") == nullptr) return unit.code.script(element.text, scope, actions);
  if (const std::optional<Text> file = unit.files.fetch_text(element.word("src")))
    unit.code.script(*file, scope, actions);
}

class ActionCompiler {
 public:
  ActionCompiler(Unit& unit, const Scope& scope) : unit_(unit), code_(unit.code), scope_(scope) {}

  void add(const Element& element, ActionList& actions) {
    const auto append = [&](auto action) { actions.push_back({std::move(action), element.place}); };
    if (!unit_.report.spend(element.place, parts_of_an_action)) return;
    switch (element.tag) {
      case Tag::script:
        return compile_script(unit_, element, scope_, actions);
      case Tag::raise:
        return append(raise(element));
      case Tag::assign:
        return add_assignment(assign(element), element.place, actions);
      case Tag::if_:
        return append(choice(element));
      case Tag::foreach:
        return append(loop(element));
      case Tag::log:
        return append(log(element));
      case Tag::send:
        return append(compile_send(unit_, element, scope_));
      case Tag::cancel:
        return append(Cancel{compile_text(unit_, element, "sendid", scope_)});
      case Tag::foreign:
        return append(custom(element));
      default:
        return;
    }
  }

 private:
  Raise raise(const Element& element) {
    const Word name = element.word("event");
    if (element.find("event") == nullptr || !check_event_name(name, unit_.report)) return {};
    unit_.vocabulary.check_event(name, false, unit_.report);
    return {intern_event(name, unit_.chart, unit_.report)};
  }

  Assign assign(const Element& element) {
    const Text* location = element.find("location");
    if (location == nullptr || code_.refuse_without_data(element.place, "<assign>")) return {};
    Assign action{code_.location(*location)};
    const std::string what = join("the value of ", quote(location->trimmed().text));
    action.value = code_.value_of(element, action.location.type, what, scope_);
    if (!action.value.absent()) return action;
    if (const Text* blank = element.find("expr"))
      action.value = code_.value(*blank, action.location.type, what, scope_);
    else
      unit_.report.error(element.place, "missing-attribute", "<assign> needs 'expr' or content");
    return action;
  }

  void add_assignment(Assign action, Place place, ActionList& actions) const {
    append_assignment(unit_.chart, std::move(action.location), std::move(action.value), place,
                      actions);
  }

  If choice(const Element& element) {
    If action;
    const auto open_branch = [&](const Element& head) {
      const Text* cond = head.find("cond");
      action.branches.push_back({cond == nullptr ? Expr() : code_.condition(*cond, scope_)});
    };
    open_branch(element);
    for (const Element& child : element.children) {
      if (child.tag == Tag::elseif || child.tag == Tag::else_)
        open_branch(child);
      else
        add(child, action.branches.back().body);
    }
    return action;
  }

  ForEach loop(const Element& element) {
    ForEach action;
    if (!code_.is_scripted()) {
      if (!code_.refuse_without_data(element.place, "<foreach>"))
        report_needs_ecmascript(element.place, "<foreach>", unit_.report);
      return action;
    }
    if (const Text* array = element.find("array"))
      action.array = code_.value(*array, Type::any, "'array'", scope_);
    if (const Text* item = element.find("item")) action.item = code_.location(*item);
    if (const Text* index = element.filled("index")) action.index = code_.location(*index);
    compile_actions(unit_, element, scope_, action.body);
    return action;
  }

  Log log(const Element& element) {
    Log action;
    if (const Text* label = element.find("label")) action.label = label->str();
    if (const Text* expr = element.filled("expr"))
      action.value = presented(code_.value(*expr, Type::any, "what is logged", scope_));
    return action;
  }

  Custom custom(const Element& element) {
    CustomElement& entry = unit_.chart.custom_elements.emplace_back();
    entry.xml_namespace = element.name.xml_namespace;
    entry.name = element.name.local();
    for (const Attribute& attribute : element.attributes)
      if (!attribute.name.declares_namespace() && !attribute.is("game:ignore"))
        entry.attributes.emplace_back(attribute.name.written, attribute.value.str());
    entry.text =
        element.children.empty() ? std::string(element.text.trimmed().text) : inner_xml(element);
    entry.place = element.place;
    return {static_cast<Index>(unit_.chart.custom_elements.size() - 1)};
  }

  Unit& unit_;
  ExprCompiler& code_;
  const Scope& scope_;
};

void add_invariant(Unit& unit, const Element& element) {
  const Text* const cond = element.find("cond");
  if (cond == nullptr) return;
  Expr holds = unit.code.condition(*cond, {});
  if (const Index use = use_at(unit.chart, element.place); use != no_index) {
    const Word symbol{"||", element.place};
    Expr active = leaf(Op::in, Type::boolean, element.place, use);
    holds = apply_binary(Op::logical_or, symbol,
                         apply_unary(Op::logical_not, symbol, std::move(active), unit.report),
                         std::move(holds), unit.report);
  }
  unit.chart.invariants.push_back({{one_line(cond->str()), element.place}, std::move(holds)});
}

// The scripts of a used chart run at each entry, and its invariants count while it is active.
void compile_root(Unit& unit, const Element& root, std::vector<ActionList>& scripts) {
  for (const Element& child : root.children) {
    if (child.tag == Tag::script) compile_script(unit, child, {}, scripts.emplace_back());
    if (child.tag == Tag::invariant) add_invariant(unit, child);
  }
}

void compile_state(Unit& unit, const Element& element, Index index) {
  ChartData& chart = unit.chart;
  State& state = chart.states[index];
  if (index == 0) compile_root(unit, element, chart.setup);
  if (const Element* const used = unit.elements.used_by(index))
    compile_root(unit, *used, state.on_entry);
  std::vector<ActionList> on_exit;
  const auto add_list = [&](const Element& handler, std::vector<ActionList>& lists) {
    compile_actions(unit, handler, {}, lists.emplace_back());
    if (lists.back().empty()) lists.pop_back();
  };
  for (const Element& child : element.children) {
    if (child.tag == Tag::onentry) add_list(child, state.on_entry);
    if (child.tag == Tag::onexit) add_list(child, on_exit);
    if (child.tag == Tag::donedata)
      state.done_data = std::make_unique<Data>(compile_data(unit, child, {}));
    if (child.tag == Tag::invoke) {
      state.invokes.push_back(static_cast<Index>(chart.invokes.size()));
      chart.invokes.push_back(compile_invoke(unit, child, index));
    }
  }
  state.on_exit.insert(state.on_exit.begin(), std::make_move_iterator(on_exit.begin()),
                       std::make_move_iterator(on_exit.end()));
  state.summaries = summarise_state(element);
}

}  // namespace

void compile_actions(Unit& unit, const Element& parent, const Scope& scope, ActionList& actions) {
  ActionCompiler compiler(unit, scope);
  for (const Element& child : parent.children) compiler.add(child, actions);
}

void compile_states(Unit& unit) {
  for (Index index = 0; index < unit.chart.states.size() && !unit.report.halted(); ++index)
    compile_state(unit, *unit.elements.states[index], index);
}

}  // namespace strata::detail::inline compiler::inline passes
