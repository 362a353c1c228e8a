#include "ecmascript/array_meter.hpp"

#include <algorithm>
#include <array>

#include "ecmascript/sandbox.hpp"

namespace strata::detail::js {
namespace {

constexpr std::uint64_t elements_per_instruction = 16;

/// Those that neither call a function nor allocate for each element, or that skip holes.
constexpr std::array looping_methods = {
    "concat",  "copyWithin",  "every",          "filter",  "flat",        "flatMap",
    "forEach", "includes",    "indexOf",        "join",    "lastIndexOf", "map",
    "reduce",  "reduceRight", "reverse",        "shift",   "slice",       "some",
    "sort",    "splice",      "toLocaleString", "unshift", "fill"};

/// Its datum is the built-in method.
Js metered(const Call& call) {
  JSContext* const context = call.context;
  std::int64_t length = 0;
  if (JS_IsObject(call.self)) {
    const Js value = Js::borrow(context, call.self).get("length");
    double number = 0;
    if (value.failed() || JS_ToFloat64(context, &number, value.raw()) < 0)
      return Js::failure(context);
    if (number > 0) length = static_cast<std::int64_t>(std::min(number, 1e18));
  }
  for (std::size_t i = 0; i < call.arguments.size(); ++i) length += call.argument(i).length();
  Sandbox& sandbox = Sandbox::of(context);
  if (!sandbox.spend(static_cast<std::uint64_t>(length) / elements_per_instruction))
    return sandbox.stop();
  return {context, JS_Call(context, call.datum, call.self, static_cast<int>(call.arguments.size()),
                           call.arguments.data())};
}

}  // namespace

bool meter_array_methods(JSContext* context) {
  const Js prototype(context, JS_GetClassProto(context, Js::array_class));
  return std::all_of(looping_methods.begin(), looping_methods.end(), [&](const char* name) {
    return prototype.set(name, native<metered>(context, prototype.get(name)));
  });
}

}  // namespace strata::detail::js
