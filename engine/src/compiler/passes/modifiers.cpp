#include "compiler/passes/modifiers.hpp"

#include <map>

#include "base/assert.hpp"
#include "compiler/expr/typing.hpp"
#include "compiler/passes/variables.hpp"

namespace strata::detail::inline compiler::inline passes {
namespace {

/// The parts of one variable's formula, in document order.
struct Formula {
  std::vector<Expr> terms;  // the base, then each `add`
  std::vector<Expr> factors;
  std::vector<Expr> overrides;  // a value and then its flag, for each `set`
  std::map<Index, std::size_t> count_by_state;
  std::size_t modifiers = 0;

  Expr build(Type type) {
    STRATA_ASSERT(!terms.empty() && overrides.size() % 2 == 0);
    factors.insert(factors.begin(), chain(Op::add, type, std::move(terms)));
    std::vector<Expr> choices(overrides.rbegin(), overrides.rend());
    choices.push_back(chain(Op::multiply, type, std::move(factors)));
    return chain(Op::choose, type, std::move(choices));
  }
};

class ModifierPass {
 public:
  explicit ModifierPass(Unit& unit) : unit_(unit), chart_(unit.chart), report_(unit.report) {}

  void run() {
    STRATA_ASSERT(chart_.alarms.empty());
    for (const auto& [element, state] : unit_.elements.modifiers) {
      const Index variable = checked_variable(*element);
      if (variable != no_index && report_.spend(element->place, 4 * parts_of_an_action))
        add(*element, state, variable);
    }
    for (auto& [variable, formula] : formulas_) {
      chart_.variables[variable].base = formula.terms.front().index;
      chart_.variables[variable].formula = formula.build(chart_.variables[variable].type);
    }
    for (auto& [index, actions] : actions_) {
      State& state = chart_.states[index];
      state.modifier_list = static_cast<Index>(state.on_entry.size());
      state.on_entry.push_back(std::move(actions.apply));
      state.on_exit.push_back(std::move(actions.undo));
    }
  }

 private:
  struct StateActions {
    ActionList apply;
    ActionList undo;
  };

  Index checked_variable(const Element& element) {
    if (unit_.code.is_scripted()) {
      report_.error(element.place, "needs-game-datamodel",
                    join("game:modify needs datamodel=\"game\", not ", quote(chart_.model_name),
                         "; assign in <onentry> and <onexit> instead"));
      return no_index;
    }
    const bool sets = element.find("set") != nullptr;
    const bool computes = element.find("add") != nullptr || element.find("scale") != nullptr;
    if (sets == computes)
      report_.error(
          element.place, sets ? "conflicting-attributes" : "missing-attribute",
          join(element.label(), " takes either 'set', or one or both of 'scale' and 'add'"));
    const Text* location = element.find("location");
    if (location == nullptr) return no_index;
    const Expr variable = unit_.code.location(*location);
    if (dimensions(variable.type) != 0) {
      report_.error(
          variable.place, "type-error",
          join(quote(location->trimmed().text), " is a vector; modify each of its parts"));
      return no_index;
    }
    if (!computes || variable.type == Type::any || is_number(variable.type)) return variable.index;
    report_.error(variable.place, "type-error",
                  join(quote(location->trimmed().text), " is ", chart_.a_type(variable.type),
                       ", so it can only be modified with 'set'"));
    return no_index;
  }

  void add(const Element& element, Index state, Index variable) {
    STRATA_ASSERT(variable < chart_.declared_variables);
    const std::string name = chart_.variables[variable].name;
    const Type type = chart_.variables[variable].type;
    const auto hidden = [&](std::string_view role, Type its_type, double preset) {
      Expr read = add_hidden_variable(chart_, join(name, "#", role), its_type, element.place);
      chart_.variables.back().part_of = variable;
      chart_.variables.back().preset = preset;
      return read;
    };
    Formula& formula = formulas_[variable];
    if (++formula.modifiers > limits::modifiers)
      return report_.halt(element.place, limits::modifiers, join("modifiers of ", quote(name)));
    if (formula.terms.empty()) formula.terms.push_back(hidden("base", type, 0));
    const std::string owner =
        join(chart_.states[state].name, "#", std::to_string(formula.count_by_state[state]++), "#");

    // A hidden variable that holds `value` while the state is active.
    const auto operand = [&](std::string_view role, Type its_type, double preset, Expr value) {
      Expr read = hidden(join(owner, role), its_type, preset);
      chart_.variables.back().initial = element.word(role).text;
      StateActions& actions = actions_[state];
      actions.apply.push_back({Assign{read, std::move(value)}, element.place});
      actions.undo.push_back(
          {Assign{read, constant({held_as(its_type), preset}, element.place)}, element.place});
      return read;
    };
    const auto value = [&](std::string_view key) {
      return unit_.code.value(
          *element.find(key), type,
          join("since ", quote(name), " is ", chart_.a_type(type), ", '", key, "'"), {});
    };
    if (element.find("add") != nullptr)
      formula.terms.push_back(operand("add", type, 0, value("add")));
    if (element.find("scale") != nullptr)
      formula.factors.push_back(operand("scale", type, 1, value("scale")));
    if (element.find("set") == nullptr) return;
    formula.overrides.push_back(operand("set", type, 0, value("set")));
    formula.overrides.push_back(operand("on", Type::boolean, 0, constant(true, element.place)));
    // The flag goes down before the value is cleared, so that the variable never reads as cleared.
    ActionList& undo = actions_[state].undo;
    std::swap(undo.back(), undo[undo.size() - 2]);
  }

  Unit& unit_;
  ChartData& chart_;
  LoadReport& report_;
  std::map<Index, Formula> formulas_;      // by variable
  std::map<Index, StateActions> actions_;  // by state
};

}  // namespace

void add_modifiers(Unit& unit) { ModifierPass(unit).run(); }

}  // namespace strata::detail::inline compiler::inline passes
