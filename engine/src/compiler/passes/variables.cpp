#include "compiler/passes/variables.hpp"

#include <algorithm>
#include <set>

#include "base/assert.hpp"
#include "compiler/expr/parser.hpp"
#include "compiler/expr/scopes.hpp"
#include "compiler/expr/typing.hpp"
#include "compiler/expr/vectors.hpp"
#include "compiler/passes/attributes.hpp"
#include "compiler/passes/declarations.hpp"

namespace strata::detail::inline compiler::inline passes {
namespace {

// A float can spread from one modified variable to the next. Beyond so many steps, a type error
// asks for game:type.
constexpr int inference_rounds = 4;

// The variable that a game:modify changes, if it needs to be a float for that.
Index needs_float(Unit& unit, const Element& modify, LoadReport& report) {
  const Index variable = unit.vocabulary.variable(modify.word("location"));
  if (variable == no_index || unit.chart.variables[variable].type != Type::integer) return no_index;
  for (const std::string_view key : {"add", "scale", "set"}) {
    const Text* operand = modify.find(key);
    if (operand != nullptr &&
        parse_expression(*operand, unit.vocabulary, {}, report).type == Type::real)
      return variable;
  }
  return no_index;
}

// What a variable holds if its <data> gives no value.
Expr blank_value(const Variable& variable) {
  if (is_enum(variable.type)) return leaf(Op::enumerator, variable.type, variable.place, 0);
  if (variable.type == Type::string) return constant("", variable.place);
  return constant({held_as(variable.type), variable.preset}, variable.place);
}

void set_initial_value(Variable& variable, const Expr& whole, std::size_t axis, const Text& text) {
  variable.initial_value = is_vector(whole) ? whole.operands[axis] : whole;
  variable.initial = one_line(text.str());
}

class VariablePass {
 public:
  VariablePass(Unit& unit, bool late_binding)
      : unit_(unit),
        chart_(unit.chart),
        vocabulary_(unit.vocabulary),
        report_(unit.report),
        late_binding_(late_binding) {}

  void run() {
    STRATA_ASSERT(chart_.variables.empty());
    std::vector<OwnedElement> declarations = unit_.elements.declarations;
    // Outer charts come before those that they use, and what is bound early before the rest.
    const auto rank = [&](const OwnedElement& declaration) {
      return std::pair(use_at(chart_, declaration.element->place) + 1,
                       late_binding_ && declaration.state != 0);
    };
    std::stable_sort(
        declarations.begin(), declarations.end(),
        [&](const OwnedElement& a, const OwnedElement& b) { return rank(a) < rank(b); });
    for (const OwnedElement& declaration : declarations)
      if (declaration.element->tag == Tag::data && declaration.element->find("id") != nullptr)
        collect(declaration);
    if (chart_.model == DataModel::game && !unit_.elements.modifiers.empty()) find_floats();
    declare_all(unit_.code, report_);
    for (const auto& [state, used] : unit_.elements.uses)
      for (const Element& param : used.use->children)
        if (param.tag == Tag::param && param.find("name") != nullptr)
          pass(param, *used.root, state);
    initialise();
  }

 private:
  struct Datum : OwnedElement {
    Ownership kind = Ownership::open;
    Type type = Type::any;     // when it is not left to the initial value
    std::optional<Text> file;  // of `src`
  };

  void collect(const OwnedElement& declaration) {
    const Element& element = *declaration.element;
    const Word id = element.word("id");
    if (!report_.spend(element.place, parts_of_an_action) ||
        unit_.code.refuse_without_data(element.place, "<data>"))
      return;
    const bool scripted = unit_.code.is_scripted();
    if (!(scripted ? check_name : check_identifier)(id, "a variable", report_)) return;
    const std::string name = join(variable_prefix(chart_, id.place), id.text);
    if (const Index first = vocabulary_.data_ids.find(name); first != no_index)
      return report_duplicate({name, id.place}, "a variable", data_[first].element->place, chart_,
                              report_);
    if (const Index first = vocabulary_.functions().find(name); first != no_index)
      return report_duplicate(id, "a function", chart_.functions[first].place, chart_, report_);

    Datum datum{declaration, read_kind(element, report_)};
    if (scripted && (datum.kind == Ownership::constant || datum.kind == Ownership::shared))
      report_.error(
          element.word("game:kind").place, "needs-game-datamodel",
          "a constant or a shared variable needs datamodel=\"game\", as scripts go unchecked");
    if (const Text* type = element.find("game:type"); type != nullptr && scripted) {
      report_.warning(type->place(), "ignored-attribute",
                      "game:type is ignored: the variables of a script have no fixed type");
    } else if (type != nullptr) {
      datum.type = read_type(type->trimmed(), chart_, report_);
    } else if (!scripted && element.filled("expr") == nullptr && element.filled("src") == nullptr &&
               !element.has_content()) {
      report_.error(element.place, "untyped-variable",
                    join(quote(id.text), " needs an 'expr' or a 'game:type' to give it a type"));
    }
    if (element.filled("src") != nullptr) datum.file = unit_.files.fetch_text(element.word("src"));
    vocabulary_.data_ids.add(name);
    data_.push_back(datum);
  }

  // One by one, since only its value may tell that a <data> is a vector, and so several variables.
  void declare_all(ExprCompiler& code, LoadReport& report) {
    chart_.variables.clear();
    chart_.variable_names = {};
    vocabulary_.shared.clear();
    datum_of_.clear();
    for (Datum& datum : data_) {
      const Word id = datum.element->word("id");
      const std::string what = join("the value of ", quote(id.text));
      const Scope scope{.is_initial_value = true};
      const Expr value = datum.file ? code.inline_value(*datum.file, datum.type, what, scope)
                                    : code.value_of(*datum.element, datum.type, what, scope);
      const Type type = datum.type != Type::any || value.absent() ? datum.type : value.type;
      if (type == Type::any && !code.is_scripted() && !report.failed())
        report.error(value.place, "untyped-variable",
                     join("nothing tells the type of ", quote(id.text), "; add a 'game:type'"));
      if (!share(datum, type, report)) declare(datum, type, value, report);
    }
    chart_.declared_variables = static_cast<Index>(chart_.variables.size());
  }

  void declare(Datum& datum, Type type, const Expr& value, LoadReport& report) {
    const Element& element = *datum.element;
    const Word id = element.word("id");
    const std::string whole = join(variable_prefix(chart_, id.place), id.text);
    const Text* const written = datum.file ? &*datum.file : element.filled("expr");
    for (std::size_t axis = 0; axis < std::max<std::size_t>(dimensions(type), 1); ++axis) {
      const std::string name = dimensions(type) == 0 ? whole : part_name(whole, axis);
      if (const Index first = chart_.variable_names.find(name); first != no_index)
        report_duplicate({name, id.place}, "a variable", chart_.variables[first].place, chart_,
                         report);
      chart_.variable_names.add(name);
      datum_of_.push_back(&datum);
      Variable& variable = chart_.variables.emplace_back();
      variable.name = name;
      variable.type = dimensions(type) == 0 ? type : Type::real;
      variable.kind = datum.kind;
      variable.use = use_at(chart_, element.place);
      variable.place = element.place;
      if (type == Type::handle) variable.preset = null_handle;
      set_initial_value(variable, value, axis, written != nullptr ? *written : element.text);
    }
  }

  // The variable of this name, or else the parts of such a vector.
  std::vector<Index> variables_called(Word name) const {
    const Index plain = vocabulary_.variable(name);
    return plain != no_index ? std::vector{plain} : vocabulary_.vector(name);
  }
  Type type_of(std::span<const Index> parts) const {
    return parts.size() == 1 ? chart_.variables[parts[0]].type : vector_type(parts.size());
  }

  // Returns whether the <data> is one of a use that stands for a variable of the chart around it.
  bool share(const Datum& datum, Type type, LoadReport& report) {
    const Word id = datum.element->word("id");
    if (datum.kind != Ownership::shared || use_at(chart_, id.place) == no_index) return false;
    const Word outer{id.text, chart_.sources->use_of(id.place.source).place};
    const std::vector<Index> parts = variables_called(outer);
    if (parts.empty()) {
      report.error(
          id.place, "bad-share",
          join(
              quote(id.text), " is shared, but the chart that uses this one has no such <data>",
              report.suggest(id.text, vocabulary_.data_ids, variable_prefix(chart_, outer.place))));
      return false;
    }
    const Type theirs = type_of(parts);
    if (type != theirs && type != Type::any && theirs != Type::any &&
        !(datum.type == Type::any && fits(type, theirs)))
      report.error(id.place, "bad-share",
                   join(quote(id.text), " is shared, but it is ", chart_.a_type(type), " here and ",
                        chart_.a_type(theirs), " in the chart that uses this one"));
    const std::string name = join(variable_prefix(chart_, id.place), id.text);
    for (std::size_t axis = 0; axis < parts.size(); ++axis)
      vocabulary_.shared[parts.size() == 1 ? name : part_name(name, axis)] = parts[axis];
    return true;
  }

  // A <param> of a game:use takes the place of an initial value.
  void pass(const Element& param, const Element& root, Index state) {
    const Word name = param.word("name");
    const std::vector<Index> parts = variables_called({name.text, root.place});
    if (parts.empty())
      return report_.error(name.place, "unknown-parameter",
                           join("the used chart has no <data> ", quote(name.text),
                                report_.suggest(name.text, vocabulary_.data_ids,
                                                variable_prefix(chart_, root.place))));
    if (chart_.variables[parts[0]].use != state)
      return report_.error(
          name.place, "unknown-parameter",
          join(quote(name.text), " is not the used chart's own, so it cannot be passed"));
    if (!passed_.insert(parts[0]).second)
      return report_.error(name.place, "bad-declaration",
                           join(quote(name.text), " is passed twice"));
    const Text* const text =
        param.filled("location") != nullptr ? param.find("location") : param.find("expr");
    if (text == nullptr) return;
    const Expr value = unit_.code.value(*text, type_of(parts), join("parameter ", quote(name.text)),
                                        {.is_initial_value = true});
    for (std::size_t axis = 0; axis < parts.size(); ++axis)
      set_initial_value(chart_.variables[parts[axis]], value, axis, *text);
  }

  // An int by inference becomes a float if a game:modify needs that, and so may what reads it.
  void find_floats() {
    bool changed = true;
    for (int round = 0; changed && round < inference_rounds; ++round) {
      LoadReport muted = LoadReport::muted();
      ExprCompiler code(chart_, vocabulary_, muted);
      declare_all(code, muted);
      changed = false;
      for (const OwnedElement& modifier : unit_.elements.modifiers) {
        const Index variable = needs_float(unit_, *modifier.element, muted);
        if (variable == no_index || datum_of_[variable]->type != Type::any) continue;
        datum_of_[variable]->type = Type::real;
        changed = true;
      }
    }
  }

  // A value that may fail ends its list, so that the other variables still get theirs.
  void initialise_on_entry(Index index) {
    const Variable& variable = chart_.variables[index];
    std::vector<ActionList>& lists = chart_.states[variable.use].on_entry;
    const Assign* const last =
        lists.empty() ? nullptr : std::get_if<Assign>(&lists.back().back().what);
    if (last == nullptr || !last->is_initial || last->value.op > Op::variable) lists.emplace_back();
    lists.back().push_back(
        {Assign{leaf(Op::variable, variable.type, variable.place, index),
                variable.initial_value.absent() ? blank_value(variable) : variable.initial_value,
                true},
         variable.place});
  }

  void initialise() {
    std::map<Index, Expr> flags;  // by state: whether its data has been bound
    for (Index index = 0; index < chart_.declared_variables; ++index) {
      const Index state = datum_of_[index]->state;
      const Place place = chart_.variables[index].place;
      ActionList actions{{Initialize{index}, place}};
      if (chart_.variables[index].use != no_index) {
        initialise_on_entry(index);
        continue;
      }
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
  Vocabulary& vocabulary_;
  LoadReport& report_;
  bool late_binding_;
  std::vector<Datum> data_;       // as `Vocabulary::data_ids`
  std::vector<Datum*> datum_of_;  // by variable
  std::set<Index> passed_;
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
