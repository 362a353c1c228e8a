#include "ecmascript/meter.hpp"

#include <algorithm>
#include <bit>
#include <initializer_list>

namespace strata::detail::ecmascript {
namespace {

/// More than any script can pay, and still an integer.
constexpr double greatest_cost = 1e18;

/// A number that is not negative, or else 0. Runs no script.
double count_in(const Js& value) {
  double number = 0;
  if (JS_IsNumber(value.raw())) JS_ToFloat64(value.context(), &number, value.raw());
  return number > 0 ? std::min(number, greatest_cost) : 0;
}

/// The length of a string or an array, or else 0.
double length_of(const Js& value) {
  return JS_IsString(value.raw()) || value.is_array() ? count_in(value.get("length")) : 0;
}

Js self_of(const NativeCall& call) { return Js::borrow(call.context, call.self); }

double length_of_arguments(const NativeCall& call) {
  double length = 0;
  for (std::size_t i = 0; i < call.arguments.size(); ++i) length += call.argument(i).length();
  return length;
}

Js run(const NativeCall& call) {
  return {call.context, JS_Call(call.context, call.datum, call.self,
                                static_cast<int>(call.arguments.size()), call.arguments.data())};
}

Js pay_and_run(const NativeCall& call, double cost) {
  return pay(call, cost) ? run(call) : Sandbox::of(call.context).stop();
}

Js pay_for_length(const NativeCall& call, Js result, double cost_of_each) {
  const double cost = length_of(result) * cost_of_each;
  return pay_for(call, std::move(result), cost);
}

// Each function from here on stands in for built-in ones, and gets the original as its datum.

Js copies(const NativeCall& call) { return pay_for_length(call, run(call), copy_cost); }
Js fills(const NativeCall& call) { return pay_for_length(call, run(call), scan_cost); }
Js writes(const NativeCall& call) { return pay_for_length(call, run(call), convert_cost); }
Js lists(const NativeCall& call) { return pay_for_length(call, run(call), 2); }

Js scans_self(const NativeCall& call) {
  return pay_and_run(call, length_of(self_of(call)) * scan_cost);
}

Js scans_argument(const NativeCall& call) {
  return pay_and_run(call, length_of(call.argument(0)) * scan_cost);
}

Js converts_argument(const NativeCall& call) {
  return pay_and_run(call, length_of(call.argument(0)) * convert_cost);
}

Js trims(const NativeCall& call) {
  Js result = run(call);
  const double kept = length_of(result);
  const double cost = kept * copy_cost + (length_of(self_of(call)) - kept) * scan_cost;
  return pay_for(call, std::move(result), cost);
}

Js compares_texts(const NativeCall& call) {
  return pay_and_run(call, (length_of(self_of(call)) + length_of(call.argument(0))) * convert_cost);
}

/// A search may compare all of its pattern at each place in the text.
double cost_of_place(double pattern) { return (1 + pattern / 8) * scan_cost; }

/// The cost of looking for the first argument all through the text.
double cost_of_search(const NativeCall& call) {
  const double pattern = length_of(call.argument(0));
  return std::max(length_of(self_of(call)) - pattern, 1.0) * cost_of_place(pattern);
}

Js searches(const NativeCall& call) { return pay_and_run(call, cost_of_search(call)); }

/// A regular expression pays for its own search.
Js replaces(const NativeCall& call) {
  return call.argument(0).is_object() ? copies(call)
                                      : pay_for_length(call, searches(call), scan_cost);
}

Js splits(const NativeCall& call) { return pay_for_length(call, searches(call), 1); }

/// Pays only for the way to the match, so that walking through a text costs its length once.
template <bool Backwards>
Js finds(const NativeCall& call) {
  constexpr double long_pattern = 64;  // one search for it can be too slow to pay for afterwards
  const double pattern = length_of(call.argument(0));
  if (pattern >= long_pattern) return searches(call);
  Js result = run(call);
  const double length = length_of(self_of(call));
  const Js start = call.argument(1);
  const double from = Backwards && !JS_IsNumber(start.raw()) ? length : count_in(start);
  const bool found = JS_IsNumber(result.raw()) && JS_VALUE_GET_INT(result.raw()) >= 0;
  const double to = found || Backwards ? count_in(result) : length;
  const double places = Backwards ? std::min(from, length) - to : to - from;
  return pay_for(call, std::move(result), places * cost_of_place(pattern));
}

/// Every use of a regular expression comes through `exec`. QuickJS counts the steps of a match, but
/// starts afresh at each, so those before its first check would be free.
Js matches(const NativeCall& call) {
  const Js expression = self_of(call);
  const double from = count_in(expression.own("lastIndex").value_or(Property()).value);
  Js match = run(call);
  double to = from;
  if (match.is_array()) {
    to = count_in(match.get("index")) + length_of(match.at(0));
  } else if (!match.failed()) {
    Js sticky = expression.get("sticky");
    if (sticky.failed()) return sticky;
    if (JS_ToBool(call.context, sticky.raw()) == 0) to = length_of(call.argument(0));
  }
  const double steps = std::min(to - from, static_cast<double>(instructions_per_check));
  return pay_for(call, std::move(match), steps * convert_cost);
}

/// What `replaces_matches` has in its datum.
enum ReplacePart : std::uint32_t { built_in_replace, built_in_exec, metered_exec, exec_owner };

/// QuickJS replaces many matches by a text much faster, and in less memory, while `exec` is its
/// own.
Js replaces_matches(const NativeCall& call) {
  const Js parts = Js::borrow(call.context, call.datum);
  const Js replace = parts.at(built_in_replace);
  const NativeCall inner{call.context, call.self, call.arguments, replace.raw()};
  const Js owner = parts.at(exec_owner);
  const std::optional<Property> exec = owner.own("exec");
  if (!JS_IsString(call.argument(1).raw()) || !exec || !exec->is_writable() ||
      exec->value.identity() != parts.at(metered_exec).identity())
    return run(inner);
  Js global = self_of(call).get("global");
  if (global.failed()) return global;
  if (JS_ToBool(call.context, global.raw()) == 0) return run(inner);
  owner.overwrite(*exec, parts.at(built_in_exec));
  Js result = converts_argument(inner);
  owner.overwrite(*exec, exec->value);
  return result;
}

/// Pays first, as `Array(4e9)` takes no memory. Any object with a `length` can pass for an array.
template <double (*CostOfEach)(const NativeCall&, double length)>
Js walks(const NativeCall& call) {
  double length = length_of(self_of(call));
  if (const Js self = self_of(call); self.is_object() && !self.is_array()) {
    const Js value = self.get("length");
    if (value.failed() || JS_ToFloat64(call.context, &length, value.raw()) < 0)
      return Js::failure(call.context);
    length = count_in(Js::number(call.context, length));
  }
  return pay_and_run(call, (length + length_of_arguments(call)) * CostOfEach(call, length));
}

double cost_of_visit(const NativeCall& /*call*/, double /*length*/) { return scan_cost; }

/// QuickJS counts the calls of a function that compares, but not its own comparisons.
double cost_of_sorting(const NativeCall& call, double length) {
  if (call.argument(0).is_function()) return scan_cost;
  return static_cast<double>(std::bit_width(static_cast<std::uint64_t>(length)));
}

Js visits(const NativeCall& call) { return walks<cost_of_visit>(call); }
Js sorts(const NativeCall& call) { return walks<cost_of_sorting>(call); }
Js gathers(const NativeCall& call) { return pay_for_length(call, visits(call), convert_cost); }

Js spreads(const NativeCall& call) {
  return pay_and_run(call, length_of_arguments(call) * scan_cost);
}

/// Pays for the properties of the arguments from `First` on.
template <std::size_t First>
Js visits_properties(const NativeCall& call) {
  double count = 0;
  for (std::size_t i = First; i < call.arguments.size(); ++i)
    count += std::max<double>(length_of(call.argument(i)), call.argument(i).property_count());
  return pay_and_run(call, 2 * count);
}

Js builds_object(const NativeCall& call) {
  Js object = run(call);
  const double count = std::max<double>(length_of(call.argument(0)), object.property_count());
  return pay_for(call, std::move(object), 2 * count);
}

/// These walk the smaller set, or else both.
template <bool Both>
Js combines_sets(const NativeCall& call) {
  const Js own_size = self_of(call).get("size");
  const Js other_size = own_size.failed() ? own_size : call.argument(0).get("size");
  if (other_size.failed()) return Js::failure(call.context);
  const double own = count_in(own_size);
  const double other = count_in(other_size);
  return pay_and_run(call, Both ? own + other : std::min(own, other));
}

/// Passes over the names that this QuickJS lacks.
template <Js (*Meter)(const NativeCall&)>
bool meter(const Js& owner, std::initializer_list<const char*> names) {
  return std::all_of(names.begin(), names.end(), [&](const char* name) {
    const Js original = owner.get(name);
    return original.is_undefined() || owner.set(name, native<Meter>(owner.context(), original));
  });
}

bool meter_matching(const Js& global, const Js& expressions) {
  JSContext* const context = global.context();
  const std::optional<Property> replace = expressions.own(global.get("Symbol").get("replace"));
  const Js parts = Js::array(context);
  return replace && parts.push(replace->value) && parts.push(expressions.get("exec")) &&
         meter<matches>(expressions, {"exec"}) && parts.push(expressions.get("exec")) &&
         parts.push(expressions) &&
         expressions.overwrite(*replace, native<replaces_matches>(context, parts));
}

bool meter_strings(const Js& global) {
  const Js strings = global.get("String").get("prototype");
  const Js expressions = global.get("RegExp").get("prototype");
  return meter<copies>(strings, {"concat", "slice", "substr", "substring"}) &&
         meter<writes>(strings,
                       {"toLocaleLowerCase", "toLocaleUpperCase", "toLowerCase", "toUpperCase",
                        "anchor", "big", "blink", "bold", "fixed", "fontcolor", "fontsize",
                        "italics", "link", "small", "strike", "sub", "sup"}) &&
         meter<fills>(strings, {"padEnd", "padStart", "repeat"}) &&
         meter<trims>(strings, {"trim", "trimEnd", "trimLeft", "trimRight", "trimStart"}) &&
         meter<scans_self>(strings, {"isWellFormed", "toWellFormed"}) &&
         meter<scans_argument>(strings, {"endsWith", "startsWith"}) &&
         meter<compares_texts>(strings, {"localeCompare"}) &&
         meter<finds<false>>(strings, {"indexOf"}) &&
         meter<finds<true>>(strings, {"lastIndexOf"}) && meter<searches>(strings, {"includes"}) &&
         meter<replaces>(strings, {"replace", "replaceAll"}) && meter<splits>(strings, {"split"}) &&
         meter<writes>(global.get("String"), {"raw"}) && meter_matching(global, expressions) &&
         meter<converts_argument>(expressions, {"compile"}) &&
         meter<writes>(global.get("RegExp"), {"escape"});
}

bool meter_conversions(const Js& global) {
  return meter<converts_argument>(global, {"decodeURI", "decodeURIComponent", "unescape"}) &&
         meter<writes>(global, {"encodeURI", "encodeURIComponent", "escape"}) &&
         meter<scans_argument>(global, {"parseFloat", "parseInt"}) &&
         meter<scans_argument>(global.get("Number"), {"parseFloat", "parseInt"}) &&
         meter<converts_argument>(global.get("JSON"), {"parse"}) &&
         meter<writes>(global.get("JSON"), {"stringify"});
}

bool meter_arrays(const Js& global) {
  const Js arrays = global.get("Array").get("prototype");
  const Js iterator = global.get("Iterator");
  return meter<visits>(arrays, {"copyWithin", "every", "fill", "filter", "forEach", "includes",
                                "indexOf", "lastIndexOf", "map", "reduce", "reduceRight", "reverse",
                                "shift", "some", "splice", "unshift"}) &&
         meter<gathers>(arrays, {"concat", "flat", "flatMap", "join", "slice", "toLocaleString",
                                 "toReversed", "toSpliced", "with"}) &&
         meter<sorts>(arrays, {"sort", "toSorted"}) &&
         meter<writes>(global.get("Array"), {"from"}) &&
         meter<converts_argument>(global.get("Math"), {"sumPrecise"}) &&
         meter<spreads>(global.get("Function").get("prototype"), {"apply"}) &&
         meter<spreads>(global.get("Reflect"), {"apply", "construct"}) &&
         (iterator.is_undefined() || meter<writes>(iterator.get("prototype"), {"toArray"}));
}

bool meter_objects(const Js& global) {
  const Js object = global.get("Object");
  const Js sets = global.get("Set").get("prototype");
  return meter<lists>(object, {"entries", "getOwnPropertyNames", "keys", "values"}) &&
         meter<lists>(global.get("Reflect"), {"ownKeys"}) &&
         meter<visits_properties<0>>(
             object, {"freeze", "getOwnPropertyDescriptors", "getOwnPropertySymbols", "isFrozen",
                      "isSealed", "seal"}) &&
         meter<visits_properties<1>>(object, {"assign", "create", "defineProperties"}) &&
         meter<builds_object>(object, {"fromEntries"}) &&
         meter<combines_sets<true>>(sets, {"difference", "symmetricDifference", "union"}) &&
         meter<combines_sets<false>>(
             sets, {"intersection", "isDisjointFrom", "isSubsetOf", "isSupersetOf"});
}

}  // namespace

bool pay(const NativeCall& call, double cost) {
  return cost < 1 ||
         Sandbox::of(call.context).spend(static_cast<std::uint64_t>(std::min(cost, greatest_cost)));
}

Js pay_for(const NativeCall& call, Js result, double cost) {
  return result.failed() || pay(call, cost) ? std::move(result) : Sandbox::of(call.context).stop();
}

bool meter_built_ins(JSContext* context) {
  const Js global = Js::global(context);
  return meter_strings(global) && meter_conversions(global) && meter_arrays(global) &&
         meter_objects(global);
}

}  // namespace strata::detail::ecmascript
