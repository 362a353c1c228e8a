#include "compiler/passes/messages.hpp"

#include "compiler/expr/scopes.hpp"
#include "compiler/expr/typing.hpp"
#include "compiler/expr/vectors.hpp"
#include "compiler/passes/actions.hpp"
#include "compiler/passes/attributes.hpp"
#include "compiler/passes/declarations.hpp"

namespace strata::detail::inline compiler::inline passes {
namespace {

/// A word of `namelist`, or a <param>.
struct NamedField {
  Word name;
  Text value;
  bool is_location = false;
};

std::vector<NamedField> fields_of(const Element& element, LoadReport& report) {
  std::vector<NamedField> fields;
  for (const Word name : read_words(element, "namelist", report))
    fields.push_back({name, Text(name.text, name.place), true});
  for (const Element& param : element.children) {
    if (param.tag != Tag::param || param.find("name") == nullptr) continue;
    const Text* location = param.find("location");
    const Text* expr = location == nullptr ? param.find("expr") : param.filled("expr");
    if (expr != nullptr || location != nullptr)
      fields.push_back({param.word("name"), expr != nullptr ? *expr : *location, expr == nullptr});
  }
  return fields;
}

std::vector<PassedValue> compile_arguments(Unit& unit, const Element& element, const Scope& scope,
                                           std::string_view event) {
  std::vector<PassedValue> arguments;
  for (const NamedField& field : fields_of(element, unit.report)) {
    const Type type = unit.vocabulary.field_type(field.name, event, unit.report);
    const auto [name, place] = field.name;
    Expr value = unit.code.value(field.value, type, join("field ", quote(name)), scope);
    if (!is_vector(value)) {
      arguments.push_back({std::string(name), presented(std::move(value)), place});
      continue;
    }
    for (std::size_t axis = 0; axis < value.operands.size(); ++axis)
      arguments.push_back({part_name(name, axis), std::move(value.operands[axis]), place});
  }
  return arguments;
}

Expr compile_id_location(Unit& unit, const Element& element) {
  const Text* text = element.filled("idlocation");
  if (text == nullptr) return {};
  Expr location = unit.code.location(*text);
  if (!unit.code.is_scripted()) require(location, Type::string, "'idlocation'", unit.report);
  return location;
}

void check_destination(Unit& unit, const Element& element) {
  const Word type = element.word("type");
  const Word target = element.word("target");
  if (type.text.ends_with("BasicHTTPEventProcessor") || type.text == "basichttp")
    unit.report.warning(type.place, "unsupported-send-type",
                        "sending over HTTP is out of scope; this fails unless the game registers "
                        "the type itself");
  if (!is_scxml_send_type(type.text) || element.filled("typeexpr") != nullptr) return;
  if (element.filled("event") == nullptr && element.filled("eventexpr") == nullptr &&
      element.child(Tag::content) == nullptr)
    unit.report.error(element.place, "missing-attribute", "<send> needs 'event' or 'eventexpr'");
  if (unit.code.is_scripted()) return;
  if (!target.text.empty() && !target.text.starts_with("#_"))
    unit.report.warning(target.place, "bad-send-target",
                        join("sending to ", quote(target.text), " always fails; a target is ",
                             "'#_internal', '#_parent', or '#_' and the id of an <invoke>"));
  if (target.text == "#_internal" &&
      (element.filled("delay") != nullptr || element.filled("delayexpr") != nullptr))
    unit.report.error(target.place, "conflicting-attributes",
                      "an event for '#_internal' cannot be delayed; leave out the target");
}

// Whether the chart's own declarations describe the event.
bool sends_to_itself(const Element& element) {
  const std::string_view target = element.word("target").text;
  return (target.empty() || target == "#_internal") &&
         is_scxml_send_type(element.word("type").text) && element.filled("targetexpr") == nullptr &&
         element.filled("typeexpr") == nullptr;
}

// The id of a <send> or an <invoke>, which in a use is that use's own.
std::string own_id(const Unit& unit, Word id) {
  return id.text.empty() ? "" : join(id_prefix(unit.chart, id.place), id.text);
}

Expr compile_target(Unit& unit, const Element& element, const Scope& scope) {
  Expr target = compile_text(unit, element, "target", scope);
  const std::string& text = target.text;
  if (target.op == Op::constant && text.starts_with("#_") && text != "#_internal" &&
      text != "#_parent" && !text.starts_with("#_scxml_"))
    target.text.insert(2, id_prefix(unit.chart, element.place));
  return target;
}

// What goes to another entity is declared, so that a misspelt name cannot pass for one it ignores.
Expr compile_recipient(Unit& unit, const Element& element, Index event, const Scope& scope) {
  const Text* const to = element.filled("game:to");
  if (to == nullptr) return {};
  const Word name = element.word("event");
  if (element.filled("type") != nullptr || element.filled("typeexpr") != nullptr ||
      element.filled("eventexpr") != nullptr || element.child(Tag::content) != nullptr)
    unit.report.error(to->place(), "conflicting-attributes",
                      "game:to sends a declared event with its fields, so it takes no 'type', "
                      "'eventexpr' or <content>");
  else if (event != no_index && unit.chart.events[event].kind == Ownership::private_)
    unit.report.error(name.place, "private-event",
                      join(quote(name.text), " is private, so it cannot go to another entity"));
  else if (event != no_index && !unit.chart.events[event].declared)
    unit.vocabulary.report_undeclared(name, unit.report);
  return unit.code.value(*to, Type::handle, "'game:to'", scope);
}

std::string script_string(std::string_view text) {
  std::string literal = "'";
  for (const char letter : text) {
    if (letter == '\'' || letter == '\\') literal += '\\';
    literal += letter;
  }
  return literal + "'";
}

// An empty <finalize> assigns each field of the child's event to the location passed by that name.
ActionList return_field(Unit& unit, const NamedField& field) {
  const Place place = field.name.place;
  Assign assign{unit.code.location(field.value)};
  if (!unit.code.is_scripted()) {
    assign.value = leaf(Op::event_field, assign.location.type, place);
    assign.value.text = field.name.text;
    if (is_vector(assign.location)) assign.value = vector_field(assign.value, assign.location.type);
    ActionList actions;
    append_assignment(unit.chart, std::move(assign.location), std::move(assign.value), place,
                      actions);
    return actions;
  }
  const std::string key = script_string(field.name.text);
  assign.value = unit.code.value(Text(join("_event.data[", key, "]"), place), Type::any, {}, {});
  Branch branch{unit.code.condition(Text(join(key, " in Object(_event.data)"), place), {}),
                {{std::move(assign), place}}};
  return {{If{{std::move(branch)}}, place}};
}

std::vector<ActionList> compile_finalize(Unit& unit, const Element& invoke) {
  std::vector<ActionList> lists;
  const Element* finalize = invoke.child(Tag::finalize);
  if (finalize == nullptr) return lists;
  if (!finalize->children.empty()) {
    compile_actions(unit, *finalize, {.in_finalize = true}, lists.emplace_back());
    return lists;
  }
  for (const NamedField& field : fields_of(invoke, unit.report))
    if (field.is_location && unit.report.spend(field.name.place, 2 * parts_of_an_action))
      lists.push_back(return_field(unit, field));
  return lists;
}

// The chart that an <invoke> starts, if that is known by now.
const ChartData* invoked_chart(Unit& unit, const Element& element) {
  if (!is_scxml_invoke_type(element.word("type").text)) return nullptr;
  const bool surely_scxml = element.filled("typeexpr") == nullptr;
  const Word src = element.word("src");
  if (!src.text.empty())
    return surely_scxml || unit.files.can_fetch(src) ? unit.invoked.chart_in_file(src) : nullptr;
  const Element* content = element.child(Tag::content);
  if (content != nullptr && !content->children.empty()) {
    const Element& root = content->children.front();
    if (!surely_scxml && root.tag != Tag::scxml) return nullptr;
    if (content->children.size() > 1)
      unit.report.error(content->children[1].place, "illegal-nesting",
                        "the <content> of an <invoke> holds one <scxml> and nothing else");
    return unit.invoked.inline_chart(root);
  }
  if (surely_scxml && content == nullptr && element.filled("srcexpr") == nullptr)
    unit.report.error(
        element.place, "missing-attribute",
        "<invoke> needs 'src', 'srcexpr' or <content>, or a 'type' of the game's own");
  return nullptr;
}

void check_parameter(const ChartData& chart, const PassedValue& argument, const ChartData& child,
                     LoadReport& report) {
  const std::string name = quote(argument.name);
  const Index index = child.variable_names.find(argument.name);
  if (index == no_index) {
    const bool is_vector = child.variable_names.find(part_name(argument.name, 0)) != no_index;
    return report.error(argument.place, "unknown-parameter",
                        join("the invoked chart has no <data> ", name,
                             is_vector ? " but a vector of that name"
                                       : report.suggest(argument.name, child.variable_names)));
  }
  const Variable& variable = child.variables[index];
  const Type given = argument.value.type;
  if (variable.kind == Ownership::shared || variable.use != no_index)
    report.error(argument.place, "unknown-parameter",
                 join(name, " is not the invoked chart's own, so it cannot be passed"));
  else if (given != Type::any && !fits_across(chart, given, child, variable.type))
    report.error(argument.value.place, "type-error",
                 join("parameter ", name, " must be ", child.a_type(variable.type),
                      is_enum(given) ? " as the invoked chart declares it, not " : ", not ",
                      chart.a_type(given)));
}

}  // namespace

Expr compile_text(Unit& unit, const Element& element, std::string_view key, const Scope& scope) {
  const std::string twin = join(key, "expr");
  if (const Text* expr = element.filled(twin))
    return unit.code.value(*expr, Type::string, quote(twin), scope);
  const Word word = element.word(key);
  if (key == "sendid") return constant(own_id(unit, word), word.place);
  return word.text.empty() ? Expr() : constant(word.text, word.place);
}

Data compile_data(Unit& unit, const Element& element, const Scope& scope, std::string_view event) {
  Data data{compile_arguments(unit, element, scope, event)};
  const Element* content = element.child(Tag::content);
  if (content == nullptr) return data;
  if (!data.arguments.empty())
    unit.report.error(content->place, "conflicting-attributes",
                      join(element.label(), " takes <content> or named values, not both"));
  data.content = unit.code.content(*content, scope);
  return data;
}

Send compile_send(Unit& unit, const Element& element, const Scope& scope) {
  check_destination(unit, element);
  Send send;
  const Word name = element.word("event");
  const bool to_itself = sends_to_itself(element);
  if (name.text.empty()) {
    send.name = compile_text(unit, element, "event", scope);
  } else if (check_event_name(name, unit.report)) {
    if (to_itself) unit.vocabulary.check_event(name, false, unit.report);
    send.event = intern_event(name, unit.chart, unit.report);
  }
  send.target = compile_target(unit, element, scope);
  send.to = compile_recipient(unit, element, send.event, scope);
  send.type = compile_text(unit, element, "type", scope);
  send.id = own_id(unit, element.word("id"));
  send.id_location = compile_id_location(unit, element);
  send.delay = read_duration(element, "delay", unit.report);
  if (const Text* delay = element.filled("delayexpr")) {
    Expr& time = send.delay_text = unit.code.value(*delay, Type::any, "'delayexpr'", scope);
    if (time.type == Type::boolean || time.type > Type::any)
      require(time, Type::string, "'delayexpr'", unit.report);
  }
  send.data = compile_data(unit, element, scope, to_itself ? name.text : std::string_view());
  return send;
}

void check_invocations(const ChartData& chart, LoadReport& report) {
  for (const Invoke& invoke : chart.invokes) {
    if (invoke.chart == nullptr || invoke.chart->model != DataModel::game) continue;
    for (const PassedValue& argument : invoke.data.arguments)
      check_parameter(chart, argument, *invoke.chart, report);
    for (const Variable& variable : invoke.chart->variables) {
      if (variable.kind != Ownership::shared) continue;
      if (std::string why = why_unshared(*invoke.chart, variable, chart); !why.empty())
        report.error(variable.place, "bad-share", std::move(why));
    }
  }
}

Invoke compile_invoke(Unit& unit, const Element& element, Index state) {
  Invoke invoke{.state = state,
                .type = compile_text(unit, element, "type", {}),
                .source = compile_text(unit, element, "src", {}),
                .chart = invoked_chart(unit, element),
                .id = own_id(unit, element.word("id")),
                .id_location = compile_id_location(unit, element),
                .autoforward = read_flag(element, "autoforward", unit.report),
                .data = {compile_arguments(unit, element, {}, {})},
                .finalize = compile_finalize(unit, element),
                .place = element.place};
  for (const NamedField& field : fields_of(element, unit.report))
    invoke.parameters += join(field.name.text, "=", one_line(field.value.str()), ";");
  if (const Element* finalize = element.child(Tag::finalize))
    invoke.finalize_is_implied = finalize->children.empty();
  const Element* content = element.child(Tag::content);
  if (content == nullptr) return invoke;
  if (!invoke.source.absent())
    unit.report.error(content->place, "conflicting-attributes",
                      "<invoke> takes 'src' or <content>, not both");
  if (invoke.chart == nullptr) invoke.data.content = unit.code.content(*content, {});
  return invoke;
}

}  // namespace strata::detail::inline compiler::inline passes
