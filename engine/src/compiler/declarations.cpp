// What a <datamodel> declares: events, functions and variables.
#include <algorithm>

#include "compiler/attributes.hpp"
#include "compiler/lexer.hpp"
#include "compiler/names.hpp"
#include "compiler/typing.hpp"
#include "compiler/unit.hpp"

namespace strata::detail {
namespace {

// A float can spread from one modified variable to the next. Beyond so many steps, a type error
// asks for game:type.
constexpr int inference_rounds = 4;

bool check_identifier(Word name, std::string_view what, Report& report) {
  if (!check_name(name, what, report)) return false;
  if (is_identifier(name.text) && !is_built_in(name.text)) return true;
  report.error(name.place, "bad-name",
               join(quote(name.text), " cannot be the name of ", what,
                    "; use letters, digits, '_' and '.', and no word that expressions reserve"));
  return false;
}

void declare_event(const Element& element, ChartData& chart, Report& report) {
  const Word name = element.word("name");
  if (!check_event_name(name, report)) return;
  EventEntry& event = chart.events[intern_event(name, chart, report)];
  if (event.declared) return report_duplicate(name, "an event", event.place, chart, report);
  event.declared = true;
  event.place = element.place;
  event.parameters = read_parameters(element, report);
  event.buffer = read_duration(element, "buffer", report);
}

void declare_function(const Element& element, NameTable& names, ChartData& chart, Report& report) {
  const Word name = element.word("name");
  if (!check_identifier(name, "a function", report)) return;
  if (const Index first = names.find(name.text); first != no_index)
    return report_duplicate(name, "a function", chart.functions[first].place, chart, report);
  names.add(name.text);
  const Word result = element.word("returns");
  chart.functions.push_back(
      {std::string(name.text), read_parameters(element, report),
       result.text.empty() || result.text == "void" ? Type::none : read_type(result, report),
       element.place});
}

class VariableWalk {
 public:
  VariableWalk(Unit& unit, bool late_binding)
      : unit_(unit), chart_(unit.chart), report_(unit.report), late_binding_(late_binding) {}

  void run() {
    std::vector<Member> members = unit_.outline.declarations;
    if (late_binding_)
      std::stable_partition(members.begin(), members.end(),
                            [](const Member& member) { return member.state == 0; });
    for (const Member& member : members)
      if (member.element->tag == Tag::data && member.element->find("id") != nullptr)
        declare(member);
    chart_.declared_variables = static_cast<Index>(data_.size());
    if (chart_.model == DataModel::game && !unit_.outline.modifiers.empty()) find_floats();
    compile_values(unit_.code, report_);
    initialise();
  }

 private:
  struct Datum : Member {
    Type type = Type::any;     // when it is not left to the initial value
    std::optional<Text> file;  // of `src`
  };

  void declare(const Member& member) {
    const Element& element = *member.element;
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

    Datum datum{member};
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

  void compile_values(Code& code, Report& report) {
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
      Report muted = Report::muted();
      Code code(chart_, unit_.vocabulary, muted);
      compile_values(code, muted);
      changed = false;
      for (const Member& modifier : unit_.outline.modifiers) {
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
      ActionList block{{Initialize{index}, place}};
      if (!late_binding_ || state == 0) {
        chart_.setup.push_back(std::move(block));
        continue;
      }
      Expr& flag = flags[state];
      if (flag.absent())
        flag =
            add_hidden_variable(chart_, chart_.states[state].name + "#bound", Type::boolean, place);
      chart_.variables[index].ready = flag.index;
      If once{{{apply_unary(Op::logical_not, {"!", place}, flag, report_), std::move(block)}}};
      chart_.states[state].on_entry.push_back({{std::move(once), place}});
    }
    for (const auto& [state, flag] : flags)
      chart_.states[state].on_entry.push_back(
          {{Assign{flag, constant(true, flag.place)}, flag.place}});
  }

  Unit& unit_;
  ChartData& chart_;
  Report& report_;
  bool late_binding_;
  std::vector<Datum> data_;  // as `ChartData::variables`
};

}  // namespace

void report_duplicate(Word name, std::string_view what, Place first, const ChartData& chart,
                      Report& report) {
  const std::string_view file = chart.sources->sources()[first.source].name;
  report.error(
      name.place, "duplicate-id",
      join("there is already ", what, " called ", quote(name.text), ", at line ",
           std::to_string(chart.sources->locate(first).line),
           first.source == name.place.source ? "" : join(" of ", file), "; rename one of them"));
}

Index intern_event(Word name, ChartData& chart, Report& report) {
  const Index known = chart.event_names.find(name.text);
  if (known != no_index) return known;
  if (static_cast<std::size_t>(std::count(name.text.begin(), name.text.end(), '.')) >
      limits::event_name_dots)
    report.exceeded(name.place, limits::event_name_dots, "dots in the name of an event");
  EventEntry& event = chart.events.emplace_back();
  event.name = name.text;
  event.place = name.place;
  return chart.event_names.add(name.text);
}

bool check_event_name(Word name, Report& report) {
  if (!check_name(name, "an event", report)) return false;
  if (descriptor_name(name).text == name.text) return true;
  report.error(name.place, "bad-name",
               join(quote(name.text), " is a pattern, which only a <transition> can have"));
  return false;
}

void declare_events_and_functions(const Outline& outline, ChartData& chart, Report& report) {
  intern_event({"", chart.place}, chart, report);
  NameTable functions;
  for (const auto& [element, state] : outline.declarations) {
    if (element->find("name") == nullptr) continue;
    if (element->tag == Tag::event) declare_event(*element, chart, report);
    if (element->tag == Tag::function) declare_function(*element, functions, chart, report);
  }
}

void add_variables(Unit& unit, bool late_binding) { VariableWalk(unit, late_binding).run(); }

Expr add_hidden_variable(ChartData& chart, std::string name, Type type, Place place) {
  Variable& variable = chart.variables.emplace_back();
  variable.name = std::move(name);
  variable.type = type;
  variable.place = place;
  return leaf(Op::variable, type, place, static_cast<Index>(chart.variables.size() - 1));
}

}  // namespace strata::detail
