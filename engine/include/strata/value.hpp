// The values that cross between a chart and the game.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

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
class Value {
 public:
  constexpr Value() = default;
  template <std::same_as<bool> B>
  constexpr Value(B truth) : number_(static_cast<double>(truth)), type_(Type::boolean) {}
  template <std::integral I>
  requires(!std::same_as<I, bool>) constexpr Value(I whole)
      : number_(static_cast<double>(whole)), type_(Type::integer) {}
  template <std::floating_point F>
  constexpr Value(F real) : number_(static_cast<double>(real)), type_(Type::real) {}
  constexpr Value(std::string_view text) : text_(text), type_(Type::string) {}
  constexpr Value(const char* text) : Value(std::string_view(text)) {}
  Value(const std::string& text) : Value(std::string_view(text)) {}
  constexpr Value(Type type, double number) : number_(number), type_(type) {}
  constexpr Value(Type type, std::string_view text) : text_(text), type_(type) {}

  constexpr Type type() const { return type_; }
  constexpr bool is_number() const { return type_ == Type::integer || type_ == Type::real; }
  constexpr bool is_text() const { return type_ >= Type::string; }
  constexpr bool truth() const { return number_ != 0; }
  /// 0 for text and for no value; 0 or 1 for a truth value.
  constexpr double number() const { return number_; }
  /// Empty unless `is_text()`.
  constexpr std::string_view text() const { return text_; }

  /// JavaScript's `===`: 1 equals 1.0, and neither equals true.
  friend constexpr bool operator==(const Value& a, const Value& b) {
    return (a.type_ == b.type_ || (a.is_number() && b.is_number())) && a.number_ == b.number_ &&
           a.text_ == b.text_;
  }

 private:
  std::string_view text_;
  double number_ = 0;
  Type type_ = Type::none;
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
