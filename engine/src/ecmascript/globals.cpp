#include "ecmascript/globals.hpp"

#include <array>
#include <string>
#include <vector>

#include "chart/arithmetic.hpp"
#include "code/script_host.hpp"
#include "ecmascript/meter.hpp"
#include "ecmascript/values.hpp"

namespace strata::detail::ecmascript {
namespace {

/// Hands the host's answer to the script, and its failure as an exception that can be caught.
Js answer(const NativeCall& call, ScriptHost& host, const std::optional<Value>& result) {
  if (host.halted()) return Sandbox::of(call.context).stop();
  if (result) return to_js(call.context, *result);
  const std::string cause(host.failure());
  host.forgive();
  return Js::error(call.context, cause);
}

/// Pays for the text that a value became on its way to the game.
bool pay_for_text(const NativeCall& call, const std::string& text) {
  return pay(call, static_cast<double>(text.size()) * convert_cost);
}

Js read_variable(const NativeCall& call) {
  ScriptHost* const host = call.host();
  return host ? answer(call, *host, host->read(call.index())) : Js();
}

Js write_variable(const NativeCall& call) {
  ScriptHost* const host = call.host();
  if (!host) return {};
  std::string buffer;
  const std::optional<Value> value = to_value(call.argument(0), buffer);
  if (!value) return Js::failure(call.context);
  if (!pay_for_text(call, buffer)) return Sandbox::of(call.context).stop();
  const bool written = host->write(call.index(), *value);
  return answer(call, *host, written ? std::optional(Value()) : std::nullopt);
}

Js call_function(const NativeCall& call) {
  ScriptHost* const host = call.host();
  if (!host) return {};
  std::vector<std::string> buffers(call.arguments.size());
  std::vector<Value> arguments(call.arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::optional<Value> value = to_value(call.argument(i), buffers[i]);
    if (!value) return Js::failure(call.context);
    if (!pay_for_text(call, buffers[i])) return Sandbox::of(call.context).stop();
    arguments[i] = *value;
  }
  return answer(call, *host, host->call(call.index(), arguments));
}

template <auto Question>
Js ask_about_state(const NativeCall& call) {
  const std::optional<std::string> state = call.argument(0).text();
  if (!state) return Js::failure(call.context);
  const ScriptHost* const host = call.host();
  return host ? to_js(call.context, (host->*Question)(*state)) : Js();
}

Js random(const NativeCall& call) {
  ScriptHost* const host = call.host();
  return Js::number(call.context, host ? host->random() : 0);
}

constexpr std::array console_levels{"log", "info", "debug", "warn", "error"};

/// One argument keeps its type, and several are joined by spaces.
Js console_log(const NativeCall& call) {
  ScriptHost* const host = call.host();
  if (!host) return {};
  std::string buffer;
  std::string line;
  Value last;
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    const std::optional<Value> value = to_value(call.argument(i), buffer);
    if (!value) return Js::failure(call.context);
    const std::string text = (i == 0 ? "" : " ") + to_string(last = *value);
    if (!pay_for_text(call, text)) return Sandbox::of(call.context).stop();
    line += text;
  }
  host->log(call.index() == 0 ? "" : console_levels[call.index()],
            call.arguments.size() > 1 ? Value(line) : last);
  return answer(call, *host, Value());
}

bool define_console(const Js& global, int flags) {
  const Js console = Js::object(global.context());
  for (Index level = 0; level < console_levels.size(); ++level)
    if (!console.define(console_levels[level], native<console_log>(global.context(), level), flags))
      return false;
  return global.define("console", console, flags);
}

Js clamp_number(const NativeCall& call) {
  std::array<double, 3> numbers{};
  for (std::size_t at = 0; at < numbers.size(); ++at)
    if (JS_ToFloat64(call.context, &numbers[at], call.argument(at).raw()) < 0)
      return Js::failure(call.context);
  const auto [number, low, high] = numbers;
  return Js::number(call.context, apply(Op::min, apply(Op::max, number, low), high));
}

Js now(const NativeCall& call) {
  const ScriptHost* const host = call.host();
  const std::int64_t milliseconds = host ? host->time().nanoseconds() / 1'000'000 : 0;
  return {call.context, JS_NewInt64(call.context, milliseconds)};
}

/// Stands in for the built-in Date, its datum, which would read the wall clock.
Js date(const NativeCall& call) {
  JSContext* const context = call.context;
  const bool with_new = JS_IsConstructor(context, call.self);
  JSValue time = now(call).release();
  const std::span arguments =
      with_new && !call.arguments.empty() ? call.arguments : std::span<JSValue>(&time, 1);
  Js made(context, JS_CallConstructor2(context, call.datum, with_new ? call.self : call.datum,
                                       static_cast<int>(arguments.size()), arguments.data()));
  return with_new || made.failed() ? made : Js(context, JS_ToString(context, made.raw()));
}

constexpr int built_in = JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE;

bool replace_date(const Js& global) {
  JSContext* const context = global.context();
  const Js original = global.get("Date");
  const Js prototype = original.get("prototype");
  const Js replacement = native<date>(context, original);
  JS_SetConstructorBit(context, replacement.raw(), true);
  return replacement.define("prototype", prototype, 0) &&
         replacement.define("name", original.get("name"), JS_PROP_CONFIGURABLE) &&
         replacement.define("parse", original.get("parse"), built_in) &&
         replacement.define("UTC", original.get("UTC"), built_in) &&
         replacement.define("now", native<now>(context), built_in) &&
         prototype.define("constructor", replacement, built_in) &&
         global.define("Date", replacement, built_in);
}

VariableHome walk(JSContext* context, std::string_view name, bool make_objects) {
  VariableHome home{Js::global(context), name};
  for (std::size_t dot = 0; (dot = home.key.find('.')) != std::string_view::npos;) {
    const std::string_view part = home.key.substr(0, dot);
    if (make_objects && !home.object.own(part)) home.object.define(part, Js::object(context), 0);
    const std::optional<Property> inner = home.object.own(part);
    if (!inner || !inner->value.is_object()) return {Js::global(context), name};
    home = {inner->value, home.key.substr(dot + 1)};
  }
  return home;
}

/// A name that is taken, such as `NaN`, keeps its meaning, and assigning to it fails.
void define_chart_names(JSContext* context, const CompiledChart& chart) {
  for (const auto& [name, index] : chart.bound.variables) {
    const VariableHome home = walk(context, name, true);
    home.object.define(home.key, native<read_variable>(context, index),
                       native<write_variable>(context, index));
  }
  for (const auto& [name, index] : chart.bound.functions) {
    const VariableHome home = walk(context, name, true);
    home.object.define(home.key, native<call_function>(context, index), 0);
  }
  for (const std::string& name : chart.data) {
    const VariableHome home = walk(context, name, true);
    home.object.define(home.key, Js(), JS_PROP_WRITABLE | JS_PROP_ENUMERABLE);
  }
}

}  // namespace

bool define_globals(JSContext* context, const CompiledChart& chart) {
  const Js global = Js::global(context);
  if (!global.define("In", native<ask_about_state<&ScriptHost::in>>(context), built_in) ||
      !global.define("Elapsed", native<ask_about_state<&ScriptHost::elapsed>>(context), built_in) ||
      !global.get("Math").define("random", native<random>(context), built_in) ||
      !global.get("Math").define("clamp", native<clamp_number>(context), built_in) ||
      !define_console(global, built_in) || !replace_date(global))
    return false;
  define_chart_names(context, chart);
  return true;
}

VariableHome home_of(JSContext* context, std::string_view name) {
  return walk(context, name, false);
}

}  // namespace strata::detail::ecmascript
