#include "compiler/expr/names.hpp"

#include <algorithm>
#include <array>

#include "compiler/expr/typing.hpp"

namespace strata::detail::inline compiler::inline expr {
namespace {

constexpr std::size_t one_or_more = SIZE_MAX;

struct BuiltIn {
  std::string_view name;
  Op op;  // the last that it applies
  std::size_t arguments = 1;
};

constexpr auto built_ins = std::to_array<BuiltIn>({
    {"In", Op::in},
    {"Elapsed", Op::elapsed},
    {"Math.abs", Op::abs},
    {"Math.min", Op::min, one_or_more},
    {"Math.max", Op::max, one_or_more},
    {"Math.clamp", Op::min, 3},
    {"Math.floor", Op::floor},
    {"Math.ceil", Op::ceil},
    {"Math.round", Op::round},
    {"Math.trunc", Op::trunc},
    {"Math.sqrt", Op::sqrt},
    {"Math.hypot", Op::sqrt, one_or_more},
    {"Math.sign", Op::sign},
    {"Math.random", Op::random, 0},
});

constexpr auto built_in_functions = [] {
  std::array<std::string_view, built_ins.size()> names;
  for (std::size_t at = 0; at < names.size(); ++at) names[at] = built_ins[at].name;
  return names;
}();

constexpr std::array<std::string_view, 18> javascript_globals{
    "Math",    "_event",     "_sessionid", "_name",    "_ioprocessors", "_x",
    "JSON",    "Date",       "Object",     "Array",    "String",        "Number",
    "Boolean", "parseFloat", "parseInt",   "isFinite", "isNaN",         "console"};

std::string_view first_part(std::string_view name) { return name.substr(0, name.find('.')); }

template <class List>
std::size_t position(std::string_view name, const List& list) {
  return static_cast<std::size_t>(std::find(list.begin(), list.end(), name) - list.begin());
}

std::vector<Expr> only(Expr expr) {
  std::vector<Expr> list;
  list.push_back(std::move(expr));
  return list;
}

// From the arguments of Math.clamp to those of its Math.min.
std::vector<Expr> raised_to_low(Word name, std::vector<Expr> arguments, LoadReport& report) {
  Expr high = std::move(arguments.back());
  arguments.pop_back();
  std::vector<Expr> both = only(apply_math(Op::max, name, std::move(arguments), report));
  both.push_back(std::move(high));
  return both;
}

// From the arguments of Math.hypot to that of its Math.sqrt. Libraries' hypot differs in its last
// bit from one platform to another.
std::vector<Expr> sum_of_squares(Word name, std::vector<Expr> arguments, LoadReport& report) {
  for (Expr& side : arguments) side = apply_math(Op::square, name, only(std::move(side)), report);
  return only(chain(Op::add, Type::real, std::move(arguments)));
}

}  // namespace

bool is_built_in(std::string_view name) {
  return first_part(name) == "_event" || first_part(name) == "Math" ||
         position(name, built_in_functions) < built_in_functions.size();
}

void report_needs_ecmascript(Place place, std::string_view what, LoadReport& report) {
  report.error(place, "needs-ecmascript",
               join(what, " is not part of the 'game' data model; for all of JavaScript, put ",
                    "datamodel=\"ecmascript\" on <scxml>"));
}

Expr Names::read(Word name) {
  constexpr std::string_view payload = "_event.data.";
  if (name.text == "_event.name") return leaf(Op::event_name, Type::string, name.place);
  if (name.text == "_event.data") return leaf(Op::event_data, Type::any, name.place);
  if (!name.text.starts_with(payload)) return variable(name);
  Word field{name.text.substr(payload.size()), name.place};
  field.place.offset += static_cast<std::uint32_t>(payload.size());
  Expr expr = leaf(Op::event_field, vocabulary_.field_type(field, scope_, report_), name.place);
  expr.text = field.text;
  return expr;
}

Expr Names::location(Word name) {
  if (is_built_in(name.text)) {
    report_.error(name.place, "type-error", join(quote(name.text), " cannot be assigned to"));
    return mistake(name.place);
  }
  Expr expr = variable(name);
  if (expr.op == Op::variable && chart_.variables[expr.index].base != no_index)
    expr.index = chart_.variables[expr.index].base;
  return expr;
}

Expr Names::variable(Word name) {
  const Index index = chart_.variable_names.find(name.text);
  if (index == no_index) return unknown(name, false);
  if (index < scope_.variables)
    return leaf(Op::variable, chart_.variables[index].type, name.place, index);
  report_.error(
      name.place, "used-before-declaration",
      join(quote(name.text), " has no value yet; declare it above the <data> that reads it"));
  return mistake(name.place);
}

Expr Names::unknown(Word name, bool is_call) {
  const NameTable& functions = vocabulary_.functions();
  const std::string_view text = name.text;
  std::string hint;
  if (is_call && chart_.variable_names.find(text) != no_index)
    hint = "; it is a variable, so leave out the parentheses";
  else if (!is_call && (functions.find(text) != no_index ||
                        position(text, built_in_functions) < built_in_functions.size()))
    hint = join("; it is a function, so call it: ", shorten(text, 100), "()");
  else if (is_call && position(join("Math.", text), built_in_functions) < built_ins.size())
    hint = join("; did you mean 'Math.", text, "'?");
  else
    hint = report_.suggest(text, is_call ? functions : chart_.variable_names);

  const std::string_view owner = text.substr(0, text.rfind('.'));
  const bool is_javascript =
      position(first_part(text), javascript_globals) < javascript_globals.size() ||
      ((is_call || text.ends_with(".length")) && chart_.variable_names.find(owner) != no_index);
  if (hint.empty() && is_javascript) {
    report_needs_ecmascript(name.place, quote(text), report_);
    return mistake(name.place);
  }
  if (hint.empty() && is_call) hint = report_.suggest(text, built_in_functions);
  if (hint.empty() && !is_call)
    hint = report_.suggest(text, std::array<std::string_view, 3>{"true", "false", "_event.name"});
  if (hint.empty())
    hint = is_call ? "; declare it with <game:function>"
                   : "; declare it with <data>, or put a string in quotes";
  report_.error(name.place, is_call ? "unknown-function" : "unknown-variable",
                join(is_call ? "no function " : "no variable ", quote(text), hint));
  return mistake(name.place);
}

Expr Names::call(Word name, std::vector<Expr> arguments) {
  if (const Index function = vocabulary_.functions().find(name.text); function != no_index)
    return call_declared(function, name, std::move(arguments));
  const std::size_t built_in = position(name.text, built_in_functions);
  if (built_in == built_in_functions.size()) return unknown(name, true);

  const Op op = built_ins[built_in].op;
  const std::size_t wanted = built_ins[built_in].arguments;
  if (!check_count(name, arguments.size(),
                   wanted == one_or_more ? std::max<std::size_t>(arguments.size(), 1) : wanted))
    return mistake(name.place);
  if (op == Op::in || op == Op::elapsed) return call_on_state(op, name, arguments.front());
  if (name.text == "Math.clamp") arguments = raised_to_low(name, std::move(arguments), report_);
  if (name.text == "Math.hypot") arguments = sum_of_squares(name, std::move(arguments), report_);
  return apply_math(op, name, std::move(arguments), report_);
}

Expr Names::call_declared(Index function, Word name, std::vector<Expr> arguments) {
  const FunctionInfo& info = chart_.functions[function];
  if (!check_count(name, arguments.size(), info.parameters.size())) return mistake(name.place);
  for (std::size_t index = 0; index < arguments.size(); ++index)
    require(arguments[index], info.parameters[index].type,
            join("argument ", quote(info.parameters[index].name), " of ", quote(name.text)),
            report_);
  Expr expr = leaf(Op::call, info.result, name.place, function);
  expr.operands = std::move(arguments);
  return expr;
}

Expr Names::call_on_state(Op op, Word name, const Expr& argument) {
  Index state = no_index;
  if (argument.op == Op::constant && argument.type == Type::string) {
    const Place inside_quotes{argument.place.source, argument.place.offset + 1};
    state = find_state(chart_, {argument.text, inside_quotes}, "unknown-state", report_);
  } else if (argument.op != Op::constant || argument.type != Type::any) {
    report_.error(
        argument.place, "type-error",
        join(name.text, "() takes the id of a state in quotes, as in ", name.text, "('Idle')"));
  }
  return leaf(op, op == Op::in ? Type::boolean : Type::real, name.place, state);
}

bool Names::check_count(Word name, std::size_t given, std::size_t wanted) {
  if (given != wanted)
    report_.error(
        name.place, "wrong-argument-count",
        join(quote(name.text), " takes ", std::to_string(wanted),
             wanted == 1 ? " argument, not " : " arguments, not ", std::to_string(given)));
  return given == wanted;
}

}  // namespace strata::detail::inline compiler::inline expr
