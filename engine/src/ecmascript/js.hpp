// A JavaScript value that frees itself. This library keeps to the API that QuickJS and
// quickjs-ng share.
#pragma once

#include <quickjs.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace strata::detail::ecmascript {

struct Property;

/// A value, or the mark of a pending exception. An operation that is given a failed value fails
/// too, so a chain of them needs one test at its end.
class Js {
 public:
  Js() = default;
  /// Takes over a reference.
  Js(JSContext* context, JSValue value) : context_(context), value_(value) {}
  Js(const Js& other) : Js(other.context_ ? borrow(other.context_, other.value_) : Js()) {}
  Js(Js&& other) noexcept : context_(other.context_), value_(other.release()) {}
  Js& operator=(Js other) noexcept {
    std::swap(context_, other.context_);
    std::swap(value_, other.value_);
    return *this;
  }
  ~Js() {
    if (context_) JS_FreeValue(context_, value_);
  }

  static Js borrow(JSContext* context, JSValue value) {
    return {context, JS_DupValue(context, value)};
  }
  static Js failure(JSContext* context) { return {context, JS_EXCEPTION}; }
  static Js global(JSContext* context) { return {context, JS_GetGlobalObject(context)}; }
  static Js object(JSContext* context) { return {context, JS_NewObject(context)}; }
  static Js array(JSContext* context) { return {context, JS_NewArray(context)}; }
  static Js number(JSContext* context, double number);
  static Js string(JSContext* context, std::string_view text);
  static Js parse_json(JSContext* context, const std::string& text);
  /// Throws a TypeError.
  static Js error(JSContext* context, const std::string& message);

  JSContext* context() const { return context_; }
  JSValue raw() const { return value_; }
  JSValue release() { return std::exchange(value_, JS_UNDEFINED); }

  bool failed() const { return JS_IsException(value_); }
  bool is_undefined() const { return JS_IsUndefined(value_); }
  bool is_object() const { return JS_IsObject(value_); }
  bool is_function() const { return is_object() && JS_IsFunction(context_, value_); }
  bool is_array() const { return is_object() && JS_GetClassID(value_) == array_class; }
  /// What tells one object from another; null for other values.
  const void* identity() const { return is_object() ? JS_VALUE_GET_PTR(value_) : nullptr; }
  /// As `Object.is`.
  bool is_same(const Js& other) const;

  Js get(const char* key) const;
  Js at(std::uint32_t index) const;
  /// The `length` of an array.
  std::uint32_t length() const;
  /// Assigns as a strict script would.
  bool set(std::string_view key, Js value) const;
  bool define(std::string_view key, Js value, int flags = JS_PROP_C_W_E) const;
  bool define(std::string_view key, Js getter, Js setter, int flags = 0) const;
  /// Gives another value to a property of its own, whatever the kind of key.
  bool overwrite(const Property& property, Js value) const;
  /// Appends to an array.
  bool push(Js value) const;
  /// False if the property is one that cannot be deleted.
  bool remove(std::string_view key) const;

  /// These run no script, and find nothing in a value that is no object.
  std::optional<Property> own(std::string_view key) const;
  std::optional<Property> own(const Js& key) const;
  std::optional<std::vector<Property>> own_properties(int kinds = public_keys) const;
  std::uint32_t property_count() const;

  Js call() const { return failed() ? *this : Js(context_, invoke(0, nullptr)); }
  Js call(const Js& argument) const;

  /// As `String(value)`.
  std::optional<std::string> text() const;
  /// As `JSON.stringify(value)`.
  Js json() const;

  static constexpr int public_keys = JS_GPN_STRING_MASK | JS_GPN_SYMBOL_MASK;

  /// The first two of the classes that QuickJS has built in.
  static constexpr JSClassID object_class = 1;
  static constexpr JSClassID array_class = 2;

 private:
  JSValue invoke(int count, JSValue* arguments) const {
    return JS_Call(context_, value_, JS_UNDEFINED, count, arguments);
  }
  std::optional<Property> describe(JSAtom key) const;

  JSContext* context_ = nullptr;
  JSValue value_ = JS_UNDEFINED;
};

struct Property {
  Js key;    // a string or a symbol
  Js value;  // undefined for an accessor
  int flags = 0;

  /// The key, or the description of a symbol or private field.
  std::string name() const;
  bool is_accessor() const { return (flags & JS_PROP_TMASK) == JS_PROP_GETSET; }
  bool is_enumerable() const { return (flags & JS_PROP_ENUMERABLE) != 0; }
  bool is_writable() const { return (flags & JS_PROP_WRITABLE) != 0; }
};

}  // namespace strata::detail::ecmascript
