#include "compiler/expr/names.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "compiler/expr/scopes.hpp"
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
    // A chart may give the rest a meaning of its own.
    {"clamp", Op::min, 3},
    {"vec2", Op::vector, 2},
    {"vec3", Op::vector, 3},
    {"length", Op::sqrt},
    {"distance", Op::sqrt, 2},
    {"dot", Op::add, 2},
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

// From the arguments of Math.clamp to those of its Math.min.
std::vector<Expr> raised_to_low(Word name, std::vector<Expr> arguments, LoadReport& report) {
  std::vector<Expr> both(2);
  both[1] = std::move(arguments.back());
  arguments.pop_back();
  both[0] = apply_math(Op::max, name, std::move(arguments), report);
  return both;
}

}  // namespace

bool is_built_in(std::string_view name) {
  return first_part(name) == "_event" || first_part(name) == "Math" || name == "In" ||
         name == "Elapsed";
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
  return dimensions(expr.type) == 0 ? expr : vector_field(expr, expr.type);
}

Expr Names::location(Word name) {
  if (is_built_in(name.text)) {
    report_.error(name.place, "type-error", join(quote(name.text), " cannot be assigned to"));
    return mistake(name.place);
  }
  Expr expr = variable(name);
  if (!is_vector(expr)) make_writable(expr, name);
  for (Expr& part : expr.operands) make_writable(part, name);
  return expr;
}

void Names::make_writable(Expr& location, Word name) {
  if (location.op == Op::enumerator)
    report_.error(name.place, "type-error", join(quote(name.text), " cannot be assigned to"));
  if (location.op != Op::variable) return void(location = mistake(name.place));
  const Variable& written = chart_.variables[location.index];
  if (written.kind == Ownership::constant)
    report_.error(name.place, "constant-written",
                  join(quote(name.text), " is a constant, which nothing writes after the start"));
  if (written.base != no_index) location.index = written.base;
}

Expr Names::variable(Word name) {
  const auto read_at = [&](Index index) {
    return leaf(Op::variable, chart_.variables[index].type, name.place, index);
  };
  if (const Index index = vocabulary_.variable(name); index != no_index) return read_at(index);
  std::vector<Expr> parts;
  for (const Index part : vocabulary_.vector(name)) parts.push_back(read_at(part));
  if (!parts.empty()) return vector_of(std::move(parts), name.place);
  if (std::optional<Expr> value = enumerator(name)) return *std::move(value);
  if (!scope_.is_initial_value ||
      vocabulary_.data_ids.find(join(variable_prefix(chart_, name.place), name.text)) == no_index)
    return unknown(name, false);
  report_.error(
      name.place, "used-before-declaration",
      join(quote(name.text), " has no value yet; declare it above the <data> that reads it"));
  return mistake(name.place);
}

// Nothing unless the name begins with that of an enum.
std::optional<Expr> Names::enumerator(Word name) {
  for (std::size_t at = 0; at < chart_.enums.size(); ++at) {
    const EnumInfo& info = chart_.enums[at];
    if (info.name != first_part(name.text)) continue;
    const std::string_view value =
        name.text.substr(std::min(info.name.size() + 1, name.text.size()));
    if (const Index found = find_value(info, value); found != no_index)
      return leaf(Op::enumerator, enum_type(at), name.place, found);
    const std::vector<std::string_view> values(info.values.begin(), info.values.end());
    report_.error(name.place, "unknown-value",
                  join("enum ", quote(info.name), " has no value ", quote(value),
                       report_.suggest(value, values)));
    return mistake(name.place);
  }
  return std::nullopt;
}

Expr Names::unknown(Word name, bool is_call) {
  const NameTable& functions = vocabulary_.functions();
  const std::string_view text = name.text;
  std::string hint;
  const auto has_value = [&](const EnumInfo& info) { return find_value(info, text) != no_index; };
  const auto named = std::find_if(chart_.enums.begin(), chart_.enums.end(), has_value);
  if (!is_call && named != chart_.enums.end())
    hint = join("; did you mean '", named->name, ".", text, "'?");
  else if (is_call && vocabulary_.variable(name) != no_index)
    hint = "; it is a variable, so leave out the parentheses";
  else if (!is_call && (functions.find(text) != no_index ||
                        position(text, built_in_functions) < built_in_functions.size()))
    hint = join("; it is a function, so call it: ", shorten(text, 100), "()");
  else if (is_call && position(join("Math.", text), built_in_functions) < built_ins.size())
    hint = join("; did you mean 'Math.", text, "'?");
  else
    hint = is_call
               ? report_.suggest(text, functions)
               : report_.suggest(text, vocabulary_.data_ids, variable_prefix(chart_, name.place));

  const std::string_view owner = text.substr(0, text.rfind('.'));
  const bool is_javascript =
      position(first_part(text), javascript_globals) < javascript_globals.size() ||
      ((is_call || text.ends_with(".length")) &&
       vocabulary_.variable({owner, name.place}) != no_index);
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
  return call_built_in(op, name, std::move(arguments));
}

Expr Names::call_built_in(Op op, Word name, std::vector<Expr> arguments) {
  if (op == Op::in || op == Op::elapsed) return call_on_state(op, name, arguments.front());
  if (op == Op::vector) return vectors_.make(name, std::move(arguments));
  if (name.text == "length") return vectors_.length(name, std::move(arguments[0]));
  if (name.text == "distance")
    return vectors_.distance(name, std::move(arguments[0]), std::move(arguments[1]));
  if (name.text == "dot")
    return vectors_.dot(name, std::move(arguments[0]), std::move(arguments[1]));
  if (name.text == "Math.hypot") return hypotenuse(name, std::move(arguments), report_);
  if (name.text.ends_with("clamp")) arguments = raised_to_low(name, std::move(arguments), report_);
  return apply_math(op, name, std::move(arguments), report_);
}

Expr Names::call_declared(Index function, Word name, std::vector<Expr> arguments) {
  const FunctionInfo& info = chart_.functions[function];
  std::vector<Parameter> wanted;  // a vector is one, unless each of its parts is given
  const bool by_parts = arguments.size() == info.parameters.size();
  for (std::size_t at = 0; at < info.parameters.size();) {
    const std::optional<Parameter> whole = by_parts ? std::nullopt : vector_at(info.parameters, at);
    wanted.push_back(whole.value_or(info.parameters[at]));
    at += whole ? dimensions(whole->type) : 1;
  }
  if (!check_count(name, arguments.size(), wanted.size())) return mistake(name.place);
  Expr expr = leaf(Op::call, info.result, name.place, function);
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    require(arguments[at], wanted[at].type,
            join("argument ", quote(wanted[at].name), " of ", quote(name.text)), report_);
    const std::span parts =
        is_vector(arguments[at]) ? std::span(arguments[at].operands) : std::span(&arguments[at], 1);
    std::move(parts.begin(), parts.end(), std::back_inserter(expr.operands));
  }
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
