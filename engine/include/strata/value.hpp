// The values that cross between a chart and the game.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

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
};

/// The name that charts use: "bool", "int", "float", "string".
std::string_view type_name(Type type);

/// Whether a value of type `from` may be stored where `to` is declared.
constexpr bool fits(Type from, Type to) {
  return from == to || to == Type::any || (from == Type::integer && to == Type::real);
}

/// A number, a truth value or a view of text. Like std::string_view, it does not own its text.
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
        size_(text.size() < UINT32_MAX ? static_cast<std::uint32_t>(text.size()) : UINT32_MAX),
        type_(type),
        form_(Form::text) {}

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
    return form_ == Form::text ? 0 : static_cast<double>(static_cast<std::uint64_t>(whole_));
  }
  /// All 64 bits of an int, which a cast turns back into a std::uint64_t. 0 for a float or text.
  constexpr std::int64_t integer() const { return form_ <= Form::above_int64 ? whole_ : 0; }
  /// Empty unless `is_text()`.
  constexpr std::string_view text() const {
    return is_text() ? std::string_view(text_, size_) : std::string_view();
  }

  /// JavaScript's `===`: 1 equals 1.0, and neither equals true.
  friend constexpr bool operator==(const Value& a, const Value& b) {
    if (a.type_ != b.type_) return a.is_number() && b.is_number() && a.number() == b.number();
    return a.number() == b.number() && a.integer() == b.integer() && a.text() == b.text();
  }

 private:
  enum class Form : std::uint8_t { whole, above_int64, real, text };

  union {
    std::int64_t whole_ = 0;
    double real_;
    const char* text_;
  };
  std::uint32_t size_ = 0;  // of the text, of which no limit allows more
  Type type_ = Type::none;
  Form form_ = Form::whole;
};

/// A Value that owns its text.
class Literal {
 public:
  Literal() = default;
  Literal(Value value)
      : value_(value.is_text() ? Value(value.type(), "") : value), text_(value.text()) {}

  Value value() const { return value_.is_text() ? Value(value_.type(), text_) : value_; }

 private:
  Value value_;
  std::string text_;
};

/// The value as JavaScript's `String()` writes it, in any locale.
std::string to_string(Value value);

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

}  // namespace strata
