#include "ecmascript/values.hpp"

#include <cmath>
#include <utility>

#include "base/integers.hpp"
#include "base/text.hpp"
#include "ecmascript/dom.hpp"

namespace strata::detail::ecmascript {
namespace {

Value number_value(const Js& value) {
  constexpr double largest_exact = 9'007'199'254'740'992;
  double number = 0;
  JS_ToFloat64(value.context(), &number, value.raw());
  const bool whole = std::abs(number) < largest_exact && number == std::trunc(number);
  return {whole ? Type::integer : Type::real, number};
}

bool is_big_int(const Js& value) {
  return !value.is_object() && !JS_IsString(value.raw()) && !JS_IsSymbol(value.raw()) &&
         !JS_IsNull(value.raw());
}

std::optional<Value> text_value(Type type, std::optional<std::string> text, std::string& buffer) {
  if (!text) return std::nullopt;
  buffer = *std::move(text);
  return Value(type, buffer);
}

}  // namespace

Js to_js(JSContext* context, Value value) {
  switch (value.type()) {
    case Type::boolean:
      return {context, JS_NewBool(context, value.truth())};
    case Type::integer:
    case Type::real:
      if (is_wide(value.number()) && value.is<std::int64_t>())
        return {context, JS_NewBigInt64(context, value.integer())};
      if (is_wide(value.number()) && value.is<std::uint64_t>())
        return {context, JS_NewBigUint64(context, static_cast<std::uint64_t>(value.integer()))};
      return Js::number(context, value.number());
    case Type::handle:
      return value.handle() ? to_js(context, value.handle().as()) : Js(context, JS_NULL);
    case Type::string:
    case Type::enumeration:
      return Js::string(context, value.name());
    case Type::json:
      return Js::parse_json(context, std::string(value.text()));
    case Type::xml:
      return parse_xml(context, value.text());
    default:
      return {context, JS_UNDEFINED};
  }
}

std::optional<Value> to_value(const Js& value, std::string& buffer) {
  const JSValue raw = value.raw();
  if (value.is_undefined()) return Value();
  if (JS_IsBool(raw)) return Value(JS_VALUE_GET_BOOL(raw) != 0);
  if (JS_IsNumber(raw)) return number_value(value);
  if (is_big_int(value))
    if (const std::optional<Value> whole = read_integer(value.text().value_or(""))) return whole;
  if (is_node(value)) return text_value(Type::xml, xml_text(value), buffer);
  if (value.is_object() || JS_IsNull(raw)) {
    const Js json = value.json();
    if (!json.is_undefined()) return text_value(Type::json, json.text(), buffer);
  }
  return text_value(Type::string, value.text(), buffer);
}

}  // namespace strata::detail::ecmascript
