// The values that cross between a chart and the game.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "strata/handle.hpp"
#include "strata/id.hpp"

namespace strata {

enum class Type : std::uint8_t {
  none,  // no value: JavaScript's `undefined`, or the result of an action
  boolean,
  integer,
  real,  // `float` in a chart
  string,
  json,  // a script's object, array or null, as JSON text
  xml,   // a script's document, as XML text
  any,   // only in declarations: known when the chart runs
  handle,
  vec2,
  vec3,
  enumeration,  // of a Value. Each game:enum of a chart has a Type of its own, after this one.
};

constexpr bool is_enum(Type type) { return type >= Type::enumeration; }
/// 2 or 3 for a vector, and otherwise 0.
constexpr std::size_t dimensions(Type type) {
  return type == Type::vec2 ? 2 : type == Type::vec3 ? 3 : 0;
}

/// What serves as a vector: any struct with an `x` and a `y`, and perhaps a `z`.
template <class V>
concept HasXY = std::is_arithmetic_v<decltype(V::x)> && std::is_arithmetic_v<decltype(V::y)>;
template <class V>
concept HasZ = HasXY<V> && std::is_arithmetic_v<decltype(V::z)>;

/// The name that charts use, such as "bool" or "float". `Chart::type_name` knows its enums too.
std::string_view type_name(Type type);

/// Whether a value of type `from` may be stored where `to` is declared.
constexpr bool fits(Type from, Type to) {
  return from == to || to == Type::any || (from == Type::integer && to == Type::real);
}

/// A number, a truth value, a handle, a vector, a value of an enum, or a view of text. Like
/// std::string_view, it does not own its text.
/// An int is exact over the ranges of both std::int64_t and std::uint64_t.
class Value {
 public:
  constexpr Value() = default;
  template <std::same_as<bool> B>
  constexpr Value(B truth) : whole_(truth), type_(Type::boolean) {}
  template <std::integral I>
  requires(!std::same_as<I, bool>) constexpr Value(I whole)
      : whole_(static_cast<std::int64_t>(whole)),
        type_(Type::integer),
        form_(std::is_unsigned_v<I> && whole_ < 0 ? Form::above_int64 : Form::whole) {}
  template <class E>
  requires std::is_enum_v<E>
  constexpr Value(E named) : Value(static_cast<std::underlying_type_t<E>>(named)) {}
  template <std::floating_point F>
  constexpr Value(F real)
      : real_(static_cast<double>(real)), type_(Type::real), form_(Form::real) {}
  constexpr Value(Handle handle) : whole_(handle.as<std::int64_t>()), type_(Type::handle) {}
  /// It stands for its parts, such as "at.x" and "at.y". Pass those of a vector of doubles singly.
  template <HasXY V>
  requires std::same_as<decltype(V::x), float>
  constexpr Value(const V& vector)
      : plane_{vector.x, vector.y}, type_(Type::vec2), form_(Form::vector) {
    if constexpr (HasZ<V>) {
      extra_ = std::bit_cast<std::uint32_t>(vector.z);
      type_ = Type::vec3;
    }
  }
  constexpr Value(std::string_view text) : Value(Type::string, text) {}
  constexpr Value(const char* text) : Value(std::string_view(text)) {}
  Value(const std::string& text) : Value(std::string_view(text)) {}
  /// An int that is made from a fraction, NaN or more than 64 bits keeps that number, and fits
  /// nowhere.
  constexpr Value(Type type, double number) : Value(number) {
    if (type != Type::real && number >= -0x1p63 && number < 0x1p64) {
      const Value whole = number < 0x1p63 ? Value(static_cast<std::int64_t>(number))
                                          : Value(static_cast<std::uint64_t>(number));
      if (whole.number() == number) *this = whole;
    }
    type_ = type;
  }
  constexpr Value(Type type, std::string_view text)
      : text_(text.data()),
        extra_(text.size() < UINT32_MAX ? static_cast<std::uint32_t>(text.size()) : UINT32_MAX),
        type_(type),
        form_(Form::text) {}
  /// A value of a game:enum, as the engine gives it: it equals both its name and its C++ value.
  static constexpr Value named(std::string_view name, std::int32_t number) {
    Value value(Type::enumeration, name);
    value.form_ = Form::named;
    value.name_size_ = static_cast<std::uint16_t>(name.size());
    value.extra_ = static_cast<std::uint32_t>(number);
    return value;
  }

  constexpr Type type() const { return type_; }
  constexpr bool is_number() const { return type_ == Type::integer || type_ == Type::real; }
  constexpr bool is_text() const { return form_ == Form::text; }
  /// Whether it is an int that `I` can hold.
  template <std::integral I>
  constexpr bool is() const {
    if (type_ != Type::integer || form_ == Form::real) return false;
    return form_ == Form::whole ? std::in_range<I>(whole_)
                                : std::in_range<I>(static_cast<std::uint64_t>(whole_));
  }

  constexpr bool truth() const { return number() != 0; }
  /// 0 for text and for no value; 0 or 1 for a truth value. It rounds an int beyond 2^53.
  constexpr double number() const {
    if (form_ == Form::whole) return static_cast<double>(whole_);
    if (form_ == Form::real) return real_;
    if (form_ == Form::above_int64) return static_cast<double>(static_cast<std::uint64_t>(whole_));
    return static_cast<double>(integer());
  }
  /// All 64 bits of an int, which a cast turns back into a std::uint64_t. 0 for a float or text.
  constexpr std::int64_t integer() const {
    if (form_ <= Form::above_int64) [[likely]]
      return whole_;
    return form_ == Form::named ? static_cast<std::int32_t>(extra_) : 0;
  }
  /// Empty unless `is_text()`.
  constexpr std::string_view text() const {
    return is_text() ? std::string_view(text_, extra_) : std::string_view();
  }
  /// The name of an enum's value, or else `text()`.
  constexpr std::string_view name() const {
    return form_ == Form::named ? std::string_view(text_, name_size_) : text();
  }
  /// Null unless it is a handle or an int.
  constexpr Handle handle() const {
    return type_ == Type::handle || type_ == Type::integer ? Handle(integer()) : Handle();
  }
  /// Of a vector: 0 for x, 1 for y, 2 for z.
  constexpr float part(std::size_t axis) const {
    if (form_ != Form::vector) return 0;
    return axis < 2 ? plane_[axis] : std::bit_cast<float>(extra_);
  }

  /// JavaScript's `===`: 1 equals 1.0, and neither equals true.
  friend constexpr bool operator==(const Value& a, const Value& b) {
    if (a.type_ > Type::any || b.type_ > Type::any) [[unlikely]]
      return a.type_ > b.type_ ? a.stands_for(b) : b.stands_for(a);
    if (a.type_ != b.type_) return a.is_number() && b.is_number() && a.number() == b.number();
    return a.number() == b.number() && a.integer() == b.integer() && a.text() == b.text();
  }

 private:
  enum class Form : std::uint8_t { whole, above_int64, real, text, named, vector };

  constexpr bool stands_for(const Value& other) const {
    if (form_ == Form::vector)
      return type_ == other.type_ && part(0) == other.part(0) && part(1) == other.part(1) &&
             part(2) == other.part(2);
    if (form_ == Form::named && (other.form_ == Form::named || other.type_ == Type::string))
      return name() == other.name();
    return (other.type_ == type_ || other.type_ == Type::integer) && integer() == other.integer();
  }

  union {
    std::int64_t whole_ = 0;
    double real_;
    const char* text_;
    std::array<float, 2> plane_;
  };
  std::uint32_t extra_ = 0;  // the size of text, the number of an enum's value, or the bits of a z
  std::uint16_t name_size_ = 0;
  Type type_ = Type::none;
  Form form_ = Form::whole;
};

/// A Value that owns its text.
class Literal {
 public:
  Literal() = default;
  Literal(Value value) : value_(with_text(value, {})), text_(value.name()) {}

  Value value() const { return with_text(value_, text_); }

 private:
  static Value with_text(Value value, std::string_view text) {
    if (value.type() == Type::enumeration)
      return Value::named(text, static_cast<std::int32_t>(value.integer()));
    return value.is_text() ? Value(value.type(), text) : value;
  }

  Value value_;
  std::string text_;
};

/// The value as JavaScript's `String()` writes it, in any locale.
std::string to_string(Value value);

/// One without a name is the whole payload, which a chart reads as `_event.data`.
struct Field {
  std::string_view name;
  Value value;
};

/// The fields of an event, as in `send(player, hit, {{"damage", 3}})`. A view; `send` copies it.
class Payload : public std::span<const Field> {
 public:
  using span::span;
  constexpr Payload(std::initializer_list<Field> fields) : span(fields.begin(), fields.size()) {}

  /// The first field of that name, or no value.
  constexpr Value operator[](std::string_view name) const {
    for (const Field& field : *this)
      if (field.name == name) return field.value;
    return {};
  }
};

struct StartValue {
  VariableRef variable;
  Value value;
};

/// What replaces initial values, by name or by id: `{{"hp", 50}, {ids::variable::sight, 9}}`. A
/// view; keep an archetype in an array or a vector of StartValue.
class StartValues : public std::span<const StartValue> {
 public:
  using span::span;
  constexpr StartValues(std::initializer_list<StartValue> values)
      : span(values.begin(), values.size()) {}
};

}  // namespace strata
