#include "ecmascript/js.hpp"

#include <algorithm>
#include <memory>

namespace strata::detail::ecmascript {
namespace {

JSAtom atom_of(JSContext* context, std::string_view key) {
  if (!key.empty() && std::none_of(key.begin(), key.end(), [](char byte) { return byte & 0x80; }))
    return JS_NewAtomLen(context, key.data(), key.size());
  // JS_NewAtomLen would match other bytes with those of a Latin-1 string.
  const Js name = Js::string(context, key);
  return name.failed() ? JSAtom{JS_ATOM_NULL} : JS_ValueToAtom(context, name.raw());
}

/// Calls `use` with the atom of `key`, and returns whether QuickJS reported success.
template <class Use>
bool with_atom(JSContext* context, std::string_view key, Use use) {
  const JSAtom atom = atom_of(context, key);
  if (atom == JS_ATOM_NULL) return false;
  const int status = use(atom);
  JS_FreeAtom(context, atom);
  return status > 0;
}

void free_keys(JSContext* context, JSPropertyEnum* keys, std::uint32_t count) {
  for (std::uint32_t i = 0; i < count; ++i) JS_FreeAtom(context, keys[i].atom);
  js_free(context, keys);
}

}  // namespace

Js Js::number(JSContext* context, double number) {
  return {context, JS_NewFloat64(context, number)};
}

Js Js::string(JSContext* context, std::string_view text) {
  return {context, JS_NewStringLen(context, text.empty() ? "" : text.data(), text.size())};
}

Js Js::parse_json(JSContext* context, const std::string& text) {
  return {context, JS_ParseJSON(context, text.c_str(), text.size(), "JSON")};
}

Js Js::error(JSContext* context, const std::string& message) {
  return {context, JS_ThrowTypeError(context, "%s", message.c_str())};
}

bool Js::is_same(const Js& other) const {
#ifdef QJS_VERSION_MAJOR  // quickjs-ng
  return JS_IsSameValue(context_, value_, other.value_);
#else
  return JS_SameValue(context_, value_, other.value_) != 0;
#endif
}

Js Js::get(const char* key) const {
  return failed() ? *this : Js(context_, JS_GetPropertyStr(context_, value_, key));
}

Js Js::at(std::uint32_t index) const {
  return failed() ? *this : Js(context_, JS_GetPropertyUint32(context_, value_, index));
}

std::uint32_t Js::length() const {
  std::uint32_t count = 0;
  if (is_array()) JS_ToUint32(context_, &count, get("length").raw());
  return count;
}

bool Js::set(std::string_view key, Js value) const {
  return !failed() && !value.failed() && with_atom(context_, key, [&](JSAtom atom) {
    return JS_SetProperty(context_, value_, atom, value.release());
  });
}

bool Js::define(std::string_view key, Js value, int flags) const {
  return !failed() && !value.failed() && with_atom(context_, key, [&](JSAtom atom) {
    return JS_DefinePropertyValue(context_, value_, atom, value.release(), flags);
  });
}

bool Js::define(std::string_view key, Js getter, Js setter, int flags) const {
  return !failed() && !getter.failed() && !setter.failed() &&
         with_atom(context_, key, [&](JSAtom atom) {
           return JS_DefinePropertyGetSet(context_, value_, atom, getter.release(),
                                          setter.release(), flags);
         });
}

bool Js::overwrite(const Property& property, Js value) const {
  const JSAtom atom = JS_ValueToAtom(context_, property.key.raw());
  const bool done = atom != JS_ATOM_NULL && !value.failed() &&
                    JS_SetProperty(context_, value_, atom, value.release()) > 0;
  JS_FreeAtom(context_, atom);
  return done;
}

bool Js::push(Js value) const {
  return !failed() && !value.failed() &&
         JS_DefinePropertyValueUint32(context_, value_, length(), value.release(), JS_PROP_C_W_E) >
             0;
}

bool Js::remove(std::string_view key) const {
  return with_atom(context_, key,
                   [&](JSAtom atom) { return JS_DeleteProperty(context_, value_, atom, 0); });
}

std::optional<Property> Js::describe(JSAtom key) const {
  JSPropertyDescriptor found;
  if (JS_GetOwnProperty(context_, &found, value_, key) <= 0) return std::nullopt;
  JS_FreeValue(context_, found.getter);
  JS_FreeValue(context_, found.setter);
  return Property{{context_, JS_AtomToValue(context_, key)}, {context_, found.value}, found.flags};
}

std::optional<Property> Js::own(std::string_view key) const {
  std::optional<Property> property;
  if (is_object())
    with_atom(context_, key, [&](JSAtom atom) { return (property = describe(atom)) ? 1 : 0; });
  return property;
}

std::optional<Property> Js::own(const Js& key) const {
  if (!is_object() || key.failed()) return std::nullopt;
  const JSAtom atom = JS_ValueToAtom(context_, key.raw());
  std::optional<Property> property = describe(atom);
  JS_FreeAtom(context_, atom);
  return property;
}

std::optional<std::vector<Property>> Js::own_properties(int kinds) const {
  JSPropertyEnum* table = nullptr;
  std::uint32_t count = 0;
  if (!is_object() || JS_GetOwnPropertyNames(context_, &table, &count, value_, kinds) < 0)
    return std::nullopt;
  const auto release = [&](JSPropertyEnum* keys) { free_keys(context_, keys, count); };
  const std::unique_ptr<JSPropertyEnum, decltype(release)> owner(table, release);

  std::vector<Property> properties;
  properties.reserve(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    std::optional<Property> property = describe(table[i].atom);
    if (!property || property->key.failed()) return std::nullopt;
    properties.push_back(*std::move(property));
  }
  return properties;
}

std::uint32_t Js::property_count() const {
  JSPropertyEnum* table = nullptr;
  std::uint32_t count = 0;
  if (!is_object() || JS_GetOwnPropertyNames(context_, &table, &count, value_, public_keys) < 0)
    return 0;
  free_keys(context_, table, count);
  return count;
}

Js Js::call(const Js& argument) const {
  if (failed() || argument.failed()) return failure(context_);
  JSValue raw_argument = argument.raw();
  return {context_, invoke(1, &raw_argument)};
}

std::optional<std::string> Js::text() const {
  std::size_t size = 0;
  const char* bytes = failed() ? nullptr : JS_ToCStringLen(context_, &size, value_);
  if (!bytes) return std::nullopt;
  const auto release = [&](const char* text) { JS_FreeCString(context_, text); };
  const std::unique_ptr<const char, decltype(release)> owner(bytes, release);
  return std::string(bytes, size);
}

Js Js::json() const {
  if (failed()) return *this;
  return {context_, JS_JSONStringify(context_, value_, JS_UNDEFINED, JS_UNDEFINED)};
}

std::string Property::name() const {
  JSContext* const context = key.context();
  const JSAtom atom = JS_ValueToAtom(context, key.raw());
  const Js text(context, JS_AtomToString(context, atom));
  JS_FreeAtom(context, atom);
  return text.text().value_or("");
}

}  // namespace strata::detail::ecmascript
