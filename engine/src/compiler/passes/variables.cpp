#include "compiler/passes/variables.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "compiler/expr/parser.hpp"
#include "compiler/expr/typing.hpp"
#include "compiler/passes/attributes.hpp"
#include "compiler/passes/declarations.hpp"

namespace strata::detail::inline compiler::inline passes {
namespace {

// A float can spread from one modified variable to the next. Beyond so many steps, a type error
// asks for game:type.
constexpr int inference_rounds = 4;

// The variable that a game:modify changes, if it needs to be a float for that.
Index needs_float(Unit& unit, const Element& modify, LoadReport& report) {
  const Index variable = unit.chart.variable_names.find(modify.word("location").text);
  if (variable == no_index || unit.chart.variables[variable].type != Type::integer) return no_index;
  for (const std::string_view key : {"add", "scale", "set"}) {
    const Text* operand = modify.find(key);
    if (operand != nullptr &&
        parse_expression(*operand, unit.vocabulary, {}, report).type == Type::real)
      return variable;
  }
  return no_index;
}

class VariablePass {
 public:
  VariablePass(Unit& unit, bool late_binding)
      : unit_(unit), chart_(unit.chart), report_(unit.report), late_binding_(late_binding) {}

  void run() {
    STRATA_ASSERT(chart_.variables.empty());
    std::vector<OwnedElement> declarations = unit_.elements.declarations;
    if (late_binding_)
      std::stable_partition(declarations.begin(), declarations.end(),
                            [](const OwnedElement& declaration) { return declaration.state == 0; });
    for (const OwnedElement& declaration : declarations)
      if (declaration.element->tag == Tag::data && declaration.element->find("id") != nullptr)
        declare(declaration);
    chart_.declared_variables = static_cast<Index>(data_.size());
    if (chart_.model == DataModel::game && !unit_.elements.modifiers.empty()) find_floats();
    compile_values(unit_.code, report_);
    initialise();
  }

 private:
  struct Datum : OwnedElement {
    Type type = Type::any;     // when it is not left to the initial value
    std::optional<Text> file;  // of `src`
  };

  void declare(const OwnedElement& declaration) {
    const Element& element = *declaration.element;
    const Word id = element.word("id");
    if (!report_.spend(element.place, parts_of_an_action) ||
        unit_.code.refuse_without_data(element.place, "<data>"))
      return;
    const bool scripted = unit_.code.is_scripted();
    if (!(scripted ? check_name : check_identifier)(id, "a variable", report_)) return;
    if (const Index first = chart_.variable_names.find(id.text); first != no_index)
      return report_duplicate(id, "a variable", chart_.variables[first].place, chart_, report_);
    if (const Index first = unit_.vocabulary.functions().find(id.text); first != no_index)
      return report_duplicate(id, "a function", chart_.functions[first].place, chart_, report_);

    Datum datum{declaration};
    if (const Text* type = element.find("game:type")) {
      datum.type = read_type(type->trimmed(), report_);
      if (scripted)
        report_.warning(type->place(), "ignored-attribute",
                        "game:type is ignored: the variables of a script have no fixed type");
    } else if (!scripted && element.filled("expr") == nullptr && element.filled("src") == nullptr &&
               !element.has_content()) {
      report_.error(element.place, "untyped-variable",
                    join(quote(id.text), " needs an 'expr' or a 'game:type' to give it a type"));
    }
    if (element.filled("src") != nullptr) datum.file = unit_.files.fetch_text(element.word("src"));

    chart_.variable_names.add(id.text);
    Variable& variable = chart_.variables.emplace_back();
    variable.name = id.text;
    variable.place = element.place;
    const Text* written = datum.file ? &*datum.file : element.filled("expr");
    variable.initial = one_line((written != nullptr ? *written : element.text).str());
    data_.push_back(datum);
  }

  void compile_values(ExprCompiler& code, LoadReport& report) {
    for (Index index = 0; index < data_.size(); ++index) {
      const Datum& datum = data_[index];
      Variable& variable = chart_.variables[index];
      const std::string what = join("the value of ", quote(variable.name));
      const Scope scope{.variables = index};
      Expr& value = variable.initial_value;
      value = datum.file ? code.inline_value(*datum.file, datum.type, what, scope)
                         : code.value_of(*datum.element, datum.type, what, scope);
      if (code.is_scripted()) continue;
      variable.type = datum.type != Type::any || value.absent() ? datum.type : value.type;
      if (variable.type == Type::any && !report.failed())
        report.error(
            value.place, "untyped-variable",
            join("nothing tells the type of ", quote(variable.name), "; add a 'game:type'"));
    }
  }

  // An int by inference becomes a float if a game:modify needs that, and so may what reads it.
  void find_floats() {
    bool changed = true;
    for (int round = 0; changed && round < inference_rounds; ++round) {
      LoadReport muted = LoadReport::muted();
      ExprCompiler code(chart_, unit_.vocabulary, muted);
      compile_values(code, muted);
      changed = false;
      for (const OwnedElement& modifier : unit_.elements.modifiers) {
        const Index variable = needs_float(unit_, *modifier.element, muted);
        if (variable == no_index || data_[variable].type != Type::any) continue;
        data_[variable].type = Type::real;
        changed = true;
      }
    }
  }

  void initialise() {
    std::map<Index, Expr> flags;  // by state: whether its data has been bound
    for (Index index = 0; index < data_.size(); ++index) {
      const Index state = data_[index].state;
      const Place place = data_[index].element->place;
      ActionList actions{{Initialize{index}, place}};
      if (!late_binding_ || state == 0) {
        chart_.setup.push_back(std::move(actions));
        continue;
      }
      Expr& flag = flags[state];
      if (flag.absent())
        flag =
            add_hidden_variable(chart_, chart_.states[state].name + "#bound", Type::boolean, place);
      chart_.variables[index].ready = flag.index;
      If once{{{apply_unary(Op::logical_not, {"!", place}, flag, report_), std::move(actions)}}};
      chart_.states[state].on_entry.push_back({{std::move(once), place}});
    }
    for (const auto& [state, flag] : flags)
      chart_.states[state].on_entry.push_back(
          {{Assign{flag, constant(true, flag.place)}, flag.place}});
  }

  Unit& unit_;
  ChartData& chart_;
  LoadReport& report_;
  bool late_binding_;
  std::vector<Datum> data_;  // as `ChartData::variables`
};

}  // namespace

void add_variables(Unit& unit, bool late_binding) { VariablePass(unit, late_binding).run(); }

Expr add_hidden_variable(ChartData& chart, std::string name, Type type, Place place) {
  STRATA_ASSERT(chart.declared_variables == chart.variable_names.keys().size());
  Variable& variable = chart.variables.emplace_back();
  variable.name = std::move(name);
  variable.type = type;
  variable.place = place;
  return leaf(Op::variable, type, place, static_cast<Index>(chart.variables.size() - 1));
}

}  // namespace strata::detail::inline compiler::inline passes
